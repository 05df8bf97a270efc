import { hash, randomUUID } from 'node:crypto';
import { AuditLog, auditEntry, OPERATOR, workItemId } from '@belay/runtime';
import { expect, test } from 'vitest';
import { CANCEL, commit, note, openItem } from '../support/commits.ts';
import { rowsReadBy } from '../support/rows-read.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const { journal, store } = db;
const DANA = { id: 'key-1', name: 'dana' };
const entries = async (filter, namespace = 'default') =>
  (await store.audit.list(namespace, { limit: 1000, ...filter })).items;

async function gate(values) {
  const lease = await db.leaseRun();
  const request = JSON.stringify({ step: 'pay', data: { server: 'shop', tool: 'refund', arguments: values } });
  const id = workItemId(lease.runId, 1);
  await journal.append([commit(lease, { opened: [{ ...openItem(), id, kind: 'approval', request }] })]);
  const answer = (by, output) =>
    journal.signal(lease, note('a'), { id, status: 'completed', output: JSON.stringify(output), by });
  return { lease, id, answer };
}

test('racing answers give one audit entry, which is that of the winner', async () => {
  const { lease, id, answer } = await gate({ amount: 900, note: '\0\ud800' });
  await Promise.all(['a', 'b', 'c', 'd'].map((by) => answer(by, { approved: true })));
  const [item] = await db.rowsIn('work_items', lease);
  expect(await entries({ target: id })).toMatchObject([
    {
      actor: item.completed_by,
      details: { workflow_id: 'test', tool: 'shop.refund', arguments: { amount: 900, note: '\0\ud800' } },
    },
  ]);
});

test('long arguments are cut and keep their digest, and a pasted API key is masked', async () => {
  const values = { text: 'x'.repeat(50_000) };
  const { id, answer } = await gate(values);
  await answer('dana', { approved: false, comment: `Use belay_${'k'.repeat(32)}.` });
  const [entry] = await entries({ target: id });
  expect(entry!.details).toMatchObject({
    arguments: { truncated: true, sha256: hash('sha256', JSON.stringify(values)) },
    answer: { comment: 'Use [secret].' },
  });
  expect(JSON.stringify(entry).length).toBeLessThan(5000);
});

test('a change whose audit entry cannot be written is not made', async () => {
  await db.sql("ALTER TABLE audit_entries ADD CONSTRAINT refused CHECK (actor <> 'refused')");
  const actor = { ...OPERATOR, name: 'refused' };
  const { lease, answer } = await gate({});
  const key = {
    id: randomUUID(),
    namespace: 'default',
    name: 'k',
    scopes: [],
    roles: [],
    createdBy: 'a',
    createdAt: new Date(),
  };
  const before = await db.everythingOf(lease);
  const denials = [auditEntry(actor, 'call.denied', lease.runId)];
  for (const change of [
    () => answer('refused', { approved: true }),
    () => journal.signal(lease, CANCEL, undefined, actor),
    () => journal.append([commit(lease, { afterSeq: 1, denials })]),
    () => store.quarantine.start('A test.', actor),
    () => store.keys.create(key, 'hash', actor),
  ])
    await expect(change()).rejects.toThrow('refused');
  expect(await db.everythingOf(lease)).toEqual(before);
  expect(await store.keys.find(null, key.id)).toBeNull();
});

test("a cancel is recorded once, and again only to stop the undoing; a parent's is not", async () => {
  const [run, child] = [await db.createRun(), await db.createRun()];
  const abandon = { type: 'cancel_requested', by: 'dana', compensate: false, at: 0 } as const;
  for (const event of [CANCEL, CANCEL, abandon, abandon, CANCEL]) await journal.signal(run, event, undefined, DANA);
  await journal.signal(child, CANCEL);
  expect((await entries({ runId: run.runId })).map(({ details }) => details.compensate)).toEqual([false, true]);
  expect(await entries({ runId: child.runId })).toEqual([]);
});

test('a handoff that is sent again is recorded once', async () => {
  const { lease, id } = await gate({});
  const event = {
    type: 'item_handed_off',
    path: '',
    item: 1,
    to: 'billing',
    request: {},
    by: 'dana',
    operation: 'one',
    at: 0,
  } as const;
  await Promise.all([1, 2].map(() => journal.signal(lease, event, undefined, DANA)));
  expect(await entries({ target: id })).toMatchObject([{ action: 'work_item.handed_off', details: { to: 'billing' } }]);
});

test('a denial is recorded once if its commit is sent twice, and not by a worker that has lost the lease', async () => {
  const lease = await db.leaseRun();
  const denying = (once) => commit(lease, { denials: [auditEntry(DANA, 'call.denied', lease.runId, { once }, once)] });
  await journal.append([{ ...denying('stale'), epoch: lease.epoch - 1 }]);
  await journal.append([denying('live')]);
  await journal.append([denying('live')]);
  expect(await entries({ runId: lease.runId })).toMatchObject([{ details: { once: 'live' } }]);
});

test('pages skip and repeat nothing, though entries share a time, are large, or arrive meanwhile', async () => {
  await db.sql(`INSERT INTO audit_entries (id, namespace, at, actor, action, target, details)
    SELECT gen_random_uuid(), 'paged', '2020-01-01', 'a', 'b', n, json_build_object('pad', repeat('x', n * 1000))
    FROM generate_series(1, 100) n`);
  const targets: number[] = [];
  for (let after: string | null | undefined; after !== null; ) {
    const page = await store.audit.list('paged', { limit: 30, after, actor: 'a', action: 'b' });
    await store.audit.add('paged', { actor: 'a', action: 'key.created', target: '0', details: '{}' });
    targets.push(...page.items.map(({ target }) => Number(target)));
    after = page.next;
  }
  expect(targets).toEqual(Array.from({ length: 100 }, (_, index) => 100 - index));
  expect(await store.audit.expire(86_400_000, 1000)).toBe(100);
  expect(new Set((await entries({}, 'paged')).map(({ target }) => target))).toEqual(new Set(['0']));
});

test('a flood of denied launches leaves a bounded number of audit entries, and says so', async () => {
  const log = new AuditLog(store.audit);
  const deny = (name, workflowId, requestKey?) =>
    log.recordDeniedLaunch(
      { id: name, name, namespace: 'flood' },
      { workflowId, policy: 'p', message: 'No.', input: {}, requestKey },
    );
  await Promise.all(Array.from({ length: 130 }, (_, index) => deny('mal', `w${index}`)));
  await Promise.all([deny('dana', 'w', 'same'), deny('dana', 'w', 'same')]);
  expect(await entries({ actor: 'mal', action: 'launch.denied' }, 'flood')).toHaveLength(100);
  expect(await entries({ action: 'launch.denials_omitted' }, 'flood')).not.toEqual([]);
  expect(await entries({ actor: 'dana' }, 'flood')).toHaveLength(1);
});

test('a page deep in a long audit log reads only its own rows, under each filter', async () => {
  const runId = randomUUID();
  await db.sql(
    `INSERT INTO audit_entries (id, namespace, at, actor, action, target, run_id, details)
    SELECT gen_random_uuid(), 'long', now() - n * interval '1 second', name, name, name, CASE name WHEN 'rare' THEN $1::uuid END, '{}'
    FROM generate_series(1, 3000) n, LATERAL (SELECT CASE WHEN n % 200 = 0 THEN 'rare' ELSE 'usual' END AS name) named`,
    runId,
  );
  const after = (await store.audit.list('long', { limit: 1000 })).next!;
  for (const filter of [{}, { actor: 'rare' }, { action: 'rare' }, { target: 'rare' }, { runId }]) {
    const { result, rows } = await rowsReadBy(() => store.audit.list('long', { ...filter, limit: 5, after }));
    expect(result.items).toHaveLength(5);
    expect(rows).toBeLessThan(30);
  }
});
