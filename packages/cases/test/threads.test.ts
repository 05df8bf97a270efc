import { expect, test } from 'vitest';
import { testWorkflow } from '../src/index.ts';
import { NO_SETTINGS } from './no-settings.ts';

const ask = (id) => ({ id, type: 'agent', agent_id: 'clerk', prompt: id, thread: '${{ run.context_id }}' });
const both = { id: 'both', type: 'parallel', branches: [ask('left'), ask('right')] };
const source = JSON.stringify({ name: 'Desk', agents: { clerk: {} }, steps: [both] });
const chat = (...texts) => texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));

test('a case gives a thread its earlier messages, and checks what it holds afterwards', async () => {
  const given = { threads: { c: chat('Hi', 'Hello') }, mocks: { left: { text: 'One' }, right: { text: 'Two' } } };
  const grown = { threads: { c: chat('Hi', 'Hello', 'left', 'One', 'right', 'Two') } };
  const cases = [
    { name: 'grows', ...given, context_id: 'c', expect: grown },
    { name: 'no thread', ...given, expect: { threads: given.threads } },
    { name: 'wrong', ...given, context_id: 'other', expect: grown },
  ];
  const report = await testWorkflow({ source, cases }, { settings: NO_SETTINGS });
  const problems = report.cases.flatMap(({ name, problems: own }) => own.map(({ message }) => `${name}: ${message}`));
  expect(problems).toEqual([2, 3, 4, 5].map((n) => expect.stringContaining(`wrong: threads.c[${n}]: expected`)));
});
