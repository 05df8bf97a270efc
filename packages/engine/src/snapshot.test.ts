import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { input, variable } from '../test/expressions.ts';
import { call, end, flow, graph, set, wait } from '../test/plans.ts';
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

const approval = flow('', [wait('ok', { item: 'approval' })]);
const HANDOFF = {
  type: 'item_handed_off',
  path: 'ok',
  item: 1,
  to: 'helper',
  request: {},
  by: 'ada',
  operation: 'op',
} as const;
const VERSION_1 = new URL('../test/handoff-snapshot-version-1.json', import.meta.url);

test.each([
  ['a role', writeSnapshot],
  ['a negative block number, as version 1 did', () => readFileSync(VERSION_1, 'utf8')],
])("a work item's handoff goes on from a snapshot that marks it with %s", (_how, snapshotOf) => {
  const run = start(approval);
  run.post(HANDOFF);
  const { frames } = run.state;
  run.state = readSnapshot(snapshotOf(run.state));
  expect(run.state.frames.toJS()).toEqual(frames.toJS());
  expect(run.finish('ok/handoff', { approved: true }).commands).toEqual([
    { type: 'answer_item', path: 'ok', item: 1, output: { approved: true }, by: 'helper, for ada' },
  ]);
});
