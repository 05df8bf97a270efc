import { expect, test } from 'vitest';
import { input, variable } from '../test/expressions.ts';
import { call, end, flow, graph, set } from '../test/plans.ts';
import { start } from '../test/world.ts';
import { readSnapshot, writeSnapshot } from './snapshot.ts';

test.each([
  '{"__proto__":{"a":1}}',
  '{"z":"\\u0000\\ud800","a":null}',
  '{"plain":{},"maps":{"x":[]},"lists":{}}',
  '{"@@__IMMUTABLE_MAP__@@":true}',
  '{"@@__IMMUTABLE_LIST__@@":true}',
])('%s survives a snapshot as input, variable and arguments', (json) => {
  const pay = call('pay', input(), { requiresApproval: true });
  const run = start(flow('', [set('keep', { kept: input() }), pay, end('show', [input(), variable('kept')])]), {
    input: JSON.parse(json),
  });
  run.state = readSnapshot(writeSnapshot(run.state));
  run.answer('pay', { approved: true });
  run.finish('pay');
  expect(JSON.stringify(run.sent[0]?.arguments)).toBe(json);
  expect(JSON.stringify(run.output)).toBe(`[${json},${json}]`);
});

test('a wide run that is restored cancels its calls in the same order as one that never stopped', () => {
  const wide = graph(
    '',
    Array.from({ length: 100 }, (_, n) => call(`n${n}`)),
  );
  const [restored, original] = [start(wide), start(wide)];
  restored.state = readSnapshot(writeSnapshot(restored.state));
  expect(restored.cancel().commands).toEqual(original.cancel().commands);
});
