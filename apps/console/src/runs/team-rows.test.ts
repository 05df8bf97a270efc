import { expect, test } from 'vitest';
import { detailOf, teamRows, titleOf } from './team-rows.ts';

const LEAD = { id: 'answer', path: 'answer', isPart: false, target: null, input: null, output: null, ended_at: '' };
const part = (name, more) => ({ ...LEAD, path: `answer/${name}`, isPart: true, ...more });
const TURN = { agent: 'lead', target: { kind: 'model' } };
const REFUSED = { text: '{}', correction: 'Again.', failure: { message: 'It does not fit.' } };

test.each([
  ['thread', { input: { thread: 7 } }, ['note', 'Thread', '7']],
  ['thread', { input: { thread: null } }, ['note', 'Thread', 'None']],
  ['thread', { input: { thread: 'a' }, ended_at: null, warning: 'Waiting.' }, ['note', 'Thread', 'Waiting.']],
  ['drop#2', { output: 'Dropped 2 results.' }, ['note', 'Drop', 'Dropped 2 results.']],
  ['tools[0]/ask', { agent: 'scout', input: { message: 'Go' } }, ['agent', 'scout', 'Asked: Go']],
  ['turn#2', { ...TURN, output: { text: 'Hi' } }, ['turn', 'Turn 2', 'Hi']],
  ['turn#2', { ...TURN, output: REFUSED }, ['turn', 'Turn 2', 'Sent back. It does not fit.']],
])('the team shows %s with %j as what it is', (name, more, shown) => {
  const row = teamRows([LEAD, part('turn', TURN), part(name, more)]).at(-1);
  expect([row.kind, titleOf(row), detailOf(row)]).toEqual(shown);
});
