// Moments that a real cluster reaches only when a worker or Postgres fails at one exact point.
import { expect, test } from 'vitest';
import { ChildRuns } from './child-runs.ts';

const parent = { runId: '3b0c8f0e-54a1-4c57-9d53-0f6a1c1f7a10', namespace: 'default', ancestors: [] };
const childRuns = (runs, signals = {}) => new ChildRuns({}, {}, runs, {}, {}, signals, {});

test('a cancel without compensation reaches grandchildren while the child has no worker', async () => {
  const told = [];
  const children = childRuns(
    { liveDescendants: async () => [{ runId: 'grandchild' }] },
    { cancel: async ({ runId }, _, compensate) => told.push([runId, compensate]) > 0 },
  );
  await children.cancel(parent, { path: 'a', round: 0, undo: 'skip' });
  expect(told).toEqual([
    [expect.any(String), false],
    ['grandchild', false],
  ]);
});

const stored = { input: '{}', output: null, error: null, usage: null, ancestors: [], createdAt: new Date(0) };

test.each([
  [{ status: 'cancelling', endedAt: null, compensation: 'undoing' }, { code: 'undo_under_way' }],
  [{ status: 'cancelled', endedAt: new Date(0), compensation: 'completed' }, { kind: 'result' }],
  [{ status: 'cancelled', endedAt: new Date(0), compensation: 'failed' }, { code: 'not_undone' }],
])('a child is not undone twice when its parent had lost track of the first undo: %j', async (first, outcome) => {
  const found = [
    { ...stored, id: 'child' },
    { ...stored, id: 'first', undoOf: 'child', ...first },
  ];
  const created = [];
  const children = childRuns({ get: async () => found.shift(), create: async (run) => created.push(run) && null });
  const undo = await children.prepare({ workflow: 'w', undo: 'key' }, { claimed: parent });
  expect(await undo.send({ path: 'a/undo', round: 1, origin: { path: 'a', round: 0 } })).toMatchObject(outcome);
  expect(created).toEqual([]);
});
