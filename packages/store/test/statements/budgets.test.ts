import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { budgets } = db.store.runs;

async function runBelow(parent?, budget?) {
  const ancestors = parent ? [...parent.ancestors, parent.runId] : [];
  const run = await db.createRun(parent && { lineage: { ancestors, parentCall: '{"path":"a","round":0}' } });
  if (budget) await budgets.open(run, budget);
  return { ...run, ancestors };
}

test('charges from many runs at once add up exactly, and one that is sent again counts once', async () => {
  const top = await runBelow(undefined, { cost: 9 });
  const own = await runBelow(await runBelow(top), { tokens: 500 });
  const other = await runBelow(top);
  const charges = Array.from({ length: 20 }, (_, index) => [index % 2 ? own : other, randomUUID()] as const);
  await Promise.all([...charges, ...charges].map(([run, id]) => budgets.charge(run, id, { cost: 0.1, tokens: 3 })));
  await budgets.open(top, { cost: 9 });
  expect(await budgets.limiting(own)).toEqual([
    { runId: top.runId, cost: 9, spent: { cost: 2, tokens: 60 } },
    { runId: own.runId, tokens: 500, spent: { cost: 1, tokens: 30 } },
  ]);
  expect(await budgets.limiting({ ...own, namespace: 'other' })).toEqual([]);
});

test('a claim says whether a run above has a budget', async () => {
  const counted = await runBelow(undefined, { tokens: 1 });
  const priced = await runBelow(counted, { cost: 1 });
  const runs = [counted, priced, await runBelow(priced), await runBelow(await runBelow())];
  const claimed = await db.journal.claim(runs, 60_000);
  expect(claimed.map((run) => run?.budgetAbove)).toEqual([null, 'tokens', 'cost', null]);
});

test('under a run that is being undone, only the budgets beneath it limit', async () => {
  const undone = await runBelow(await runBelow(undefined, { tokens: 1 }), { tokens: 2 });
  const compensation = await runBelow(undone, { tokens: 3 });
  await db.sql("UPDATE runs SET compensation = 'undoing' WHERE id = $1", undone.runId);
  expect((await budgets.limiting(compensation)).map(({ tokens }) => tokens)).toEqual([3]);
});
