import { randomUUID } from 'node:crypto';
import { Idempotency, OPERATOR, PlanCache, Registry } from '@belay/runtime';
import { BelayError, compileWorkflow } from '@belay/workflow-model';
import { beforeEach, expect, test } from 'vitest';
import { holdOpen, untilBlocked } from '../support/races.ts';
import { storeForFile } from '../support/test-store.ts';

const db = await storeForFile();
const store = db.store.idempotency;
const idempotency = new Idempotency(store);
const REFUSAL = new BelayError('invalid_request', 'No.');

/** The operations that have had their effect. */
const effects = new Set<string>();
beforeEach(async () => {
  effects.clear();
  await db.sql('DELETE FROM idempotency_keys');
});

const runOutLock = () => db.sql("UPDATE idempotency_keys SET locked_until = now() - interval '1 second'");
const rows = () => db.sql('SELECT attempt, locked_until > now() AS locked, reply FROM idempotency_keys');

function request(carryOut = async (id: string) => (effects.add(id), id), body = 'same') {
  const recover = async (id: string) => (effects.has(id) ? id : undefined);
  return idempotency.once(OPERATOR, 'key', { request: [body], carryOut, recover });
}

/** A request that has the lock, and stalls before its effect until it is told how to end. */
async function stalled() {
  const [begun, go] = [Promise.withResolvers<string>(), Promise.withResolvers<string | undefined>()];
  const ending = request(async (id) => {
    begun.resolve(id);
    const reply = await go.promise;
    effects.add(id);
    return reply ?? id;
  }).catch((error) => error);
  return {
    id: await begun.promise,
    succeed: (reply?: string) => (go.resolve(reply), ending),
    fail: (error: Error) => (go.reject(error), ending),
  };
}

async function takenOver() {
  const slow = await stalled();
  await runOutLock();
  return { slow, taker: await stalled() };
}

test('a refusal that nobody has taken over frees the key for a mended request', async () => {
  const first = await stalled();
  await runOutLock();
  expect(await first.fail(REFUSAL)).toBe(REFUSAL);
  expect([await request(undefined, 'mended')]).toEqual([...effects]);
});

test.each([REFUSAL, new Error('Broken.')])(
  "a slow holder's %s leaves the row and the lock to the taker",
  async (error) => {
    const { slow, taker } = await takenOver();
    expect(await slow.fail(error)).toBe(error);
    expect(await rows()).toEqual([{ attempt: 2, locked: true, reply: null }]);
    const third = request();
    expect([await taker.succeed(), await third, ...effects]).toEqual([slow.id, slow.id, slow.id]);
  },
);

test("the taker's refusal keeps the operation, whose effect the slow holder can still have", async () => {
  const { slow, taker } = await takenOver();
  expect(await taker.fail(REFUSAL)).toBe(REFUSAL);
  await expect(request(undefined, 'another')).rejects.toMatchObject({ code: 'idempotency_key_reused' });
  expect([await request(), await slow.succeed(), ...effects]).toEqual([slow.id, slow.id, slow.id]);
});

test.each([
  ['slow', 'taker'],
  ['taker', 'slow'],
])("once the %s attempt has had the effect, the %s one's refusal becomes its reply", async (winner, loser) => {
  const attempts = await takenOver();
  const { id } = attempts.slow;
  expect([await attempts[winner].succeed(), await attempts[loser].fail(REFUSAL)]).toEqual([id, id]);
});

test('two attempts that both succeed give the first reply', async () => {
  const { slow, taker } = await takenOver();
  expect([await taker.succeed('first'), await slow.succeed('second'), await request()]).toEqual(Array(3).fill('first'));
});

test("a holder that outlives its key's day does not answer for the key's next use", async () => {
  const slow = await stalled();
  await db.sql("UPDATE idempotency_keys SET created_at = '2020-01-01'");
  expect(await store.expire(1000, 10)).toBe(0);
  await runOutLock();
  expect(await store.expire(1000, 10)).toBe(1);
  const next = await stalled();
  await slow.succeed();
  expect([await next.succeed(), await request()]).toEqual([next.id, next.id]);
});

test.each(['cancel', 'unlock'])('a %s that waited for the row during a takeover does nothing', async (release) => {
  const [key, operationId] = [{ namespace: 'default', key: 'raced' }, randomUUID()];
  await store.reserve(key, 'same', operationId, -1000);
  const letGo = await holdOpen(db, 'SELECT FROM idempotency_keys FOR UPDATE');
  const taking = store.reserve(key, 'same', randomUUID(), 60_000);
  await untilBlocked(db, 1);
  const releasing = store[release]({ ...key, operationId, attempt: 1 });
  await untilBlocked(db, 2);
  await letGo();
  await releasing;
  expect(await taking).toMatchObject({ acquired: true, operationId, attempt: 2 });
  expect(await rows()).toEqual([{ attempt: 2, locked: true, reply: null }]);
});

const registryOn = (workflows) => {
  const checker = { accept: async (_, { source }) => compileWorkflow(source), refuseSecrets() {} };
  return new Registry(workflows, new PlanCache(db.store.plans), checker as never, idempotency);
};
const version = (id: string, result: string) => ({
  source: JSON.stringify({ id, name: id, steps: [{ id: 'done', type: 'end', result }] }),
});

test.each([
  [
    'publish',
    3,
    (registry) => registry.publish(OPERATOR, version('publish', 'mine'), undefined, { idempotencyKey: 'k' }),
  ],
  ['remove', 2, (registry) => registry.remove(OPERATOR, 'remove', { idempotencyKey: 'k' })],
])("a slow %s does not undo a revision that came after its taker's", async (id, revision, change) => {
  const { workflows } = db.store;
  const registry = registryOn(workflows);
  await registry.publish(OPERATOR, version(id, 'first'), undefined);
  const [begun, go] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const head = (key) => (begun.resolve(), go.promise.then(() => workflows.head(key)));
  const slow = change(registryOn({ ...workflows, head }));
  await begun.promise;
  await runOutLock();
  const reply = await change(registry);
  await registry.publish(OPERATOR, version(id, 'later'), undefined);
  go.resolve();
  expect(await slow).toEqual(reply);
  expect(await registry.get(OPERATOR, id)).toMatchObject({ revision, source: version(id, 'later').source });
});
