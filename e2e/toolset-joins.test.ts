import { expect, onTestFinished, test } from 'vitest';
import { connectMcp } from './mcp-clients.ts';
import { eventually, query, stackForFile } from './stack.ts';

const { api, ledger, database } = await stackForFile({
  settings: (server) => ({
    mcp_servers: {
      ledger: server,
      own: { ...server, connection: 'per_run' },
      probed: {
        ...server,
        tools: {
          throw: {
            reconcile: {
              tool: 'find',
              arguments: { of: '${{ args.label }}' },
              happened: 'size(result.calls) > 0',
              result: { found: true },
            },
          },
        },
      },
    },
    policies: [
      {
        name: 'large',
        tools: ['ledger.effect'],
        when: "has(args.value) && args.value == 'large'",
        approval: { count: 2, exclude_requester: true },
      },
    ],
    toolsets: { team: { roles: ['team'], tools: ['ledger.*', 'own.*', 'probed.throw', 'workflow:*'] } },
  }),
});
const keyFor = async (name, scopes = ['run'], roles = ['team']) =>
  (await api.ok('POST', '/keys', { name, scopes, roles })).key;
const [sam, kim] = [await keyFor('sam'), await keyFor('kim')];
const as = (key, method, path, body) => api.send(method, path, body, { authorization: `Bearer ${key}` });
async function open(key, wait = 45) {
  const { client } = await connectMcp({ url: api.url, key, path: '/mcp/toolsets/team', query: `?wait=${wait}` });
  return (name, values = {}, more = {}) => client.callTool({ name, arguments: values }, more);
}
const runOf = (result) => result._meta['belay/runId'];
const bodyOf = (result) => JSON.parse(result.content[0].text);
const itemOf = (runId) =>
  eventually(async () => (await api.items(runId))[0] ?? Promise.reject(new Error('No item yet.')));
const register = (id, keys, steps) =>
  api.ok('POST', '/workflows', { id, name: id, inputs: { label: { type: 'string' } }, ...keys, steps });
const step = (id, tool, values) => ({ id, type: 'mcp', server: 'ledger', tool, arguments: values });

test('an identical call right after the reply is a new call', async () => {
  const call = await open(sam);
  for (let made = 0; made < 20; made++) await call('ledger__effect', { label: 'again' });
  expect(ledger.calls('again')).toHaveLength(20);
});

test('a per_run server keeps one process for each caller', async () => {
  const [first, second] = [await open(sam), await open(kim)];
  for (const call of [first, second, first]) await call('own__effect', { label: 'own' });
  const [one, two, three] = ledger.calls('own').map(({ pid }) => pid);
  expect([one === two, one === three]).toEqual([false, true]);
});

test("a caller who meets another's run under a workflow's idempotency key gets only its status", async () => {
  await register('keyed', { idempotency_key: '${{ input.label }}' }, [
    step('first', 'effect', { label: 'keyed', hold: 'keyed' }),
  ]);
  const runId = runOf(await (await open(sam, 0))('run_keyed', { label: 'a' }));
  const joining = (await open(kim))('run_keyed', { label: 'a' });
  await eventually(() => expect(ledger.calls('keyed')).toHaveLength(1));
  await (await open(kim, 0))('run_keyed', { label: 'a' });
  ledger.release('keyed');
  const joined = await joining;
  expect([runOf(joined), Object.keys(bodyOf(joined))]).toEqual([runId, ['status', 'message']]);
  expect(ledger.calls('keyed')).toHaveLength(1);
});

test('a repeat of a queued workflow joins it', async () => {
  await register('queued', { concurrency: { key: 'all', limit: 1 } }, [
    step('only', 'effect', { label: '$input.label', hold: 'queued' }),
  ]);
  const quick = await open(sam, 0);
  await quick('run_queued', { label: 'q1' });
  const second = await quick('run_queued', { label: 'q2' });
  expect(bodyOf(second).status).toBe('queued');
  ledger.release('queued');
  expect(runOf(await (await open(sam))('run_queued', { label: 'q2' }))).toBe(runOf(second));
  expect(ledger.calls('q2')).toHaveLength(1);
});

test('a held call needs as many approvals as its policy says, none from its caller', async () => {
  const scopes = ['run', 'read', 'approve'];
  const [lee, ann, bob] = [await keyFor('lee', scopes), await keyFor('ann', scopes), await keyFor('bob', scopes)];
  const values = { label: 'two', value: 'large' };
  const runId = runOf(await (await open(lee, 0))('ledger__effect', values));
  const { id } = await itemOf(runId);
  const approve = async (key) =>
    (await as(key, 'POST', `/work-items/${id}/complete`, { output: { approved: true } })).status;
  expect([await approve(lee), await approve(ann)]).toEqual([403, 200]);
  expect(ledger.calls('two')).toEqual([]);
  await approve(bob);
  expect(runOf(await (await open(lee))('ledger__effect', values))).toBe(runId);
  expect(ledger.calls('two')).toHaveLength(1);
});

test("a retry is no way round a toolset's roles", async () => {
  const runId = runOf(await (await open(sam))('ledger__decline', { label: 'retry', value: 'No' }));
  const outsider = await keyFor('out', ['run', 'read'], []);
  expect((await as(outsider, 'POST', `/runs/${runId}/retry`, {})).status).toBe(403);
  expect(ledger.calls('retry')).toHaveLength(1);
  const retry = await api.ok('POST', `/runs/${runId}/retry`, {});
  expect(await api.settled(retry.id)).toMatchObject({ error: { code: 'tool_error' }, labels: { toolset: 'team' } });
  expect(ledger.calls('retry')).toHaveLength(2);
});

test('past 200 held calls a new one is refused, and a repeat still joins', async () => {
  const call = await open(await keyFor('max'), 0);
  const send = (n) => call('ledger__effect', { label: `many-${n}`, value: 'large' });
  for (let from = 0; from < 200; from += 50) await Promise.all(Array.from({ length: 50 }, (_, n) => send(from + n)));
  expect(bodyOf(await send(200)).error.code).toBe('too_many_held_calls');
  expect((await send(0))._meta['belay/joined']).toBe(true);
});

test('a call of unknown outcome is reconciled, by a tool that the toolset lacks', async () => {
  const result = await (await open(sam))('probed__throw', { label: 'probed', value: 'Broken' });
  expect(result.structuredContent).toEqual({ found: true });
  expect(ledger.calls('probed')).toHaveLength(1);
});

test('two repeats of two identical calls collect one each, and leave no result for a later call', async () => {
  const [brief, call] = [await open(sam, 2), await open(sam)];
  const values = { label: 'pair', hold: 'pair' };
  const send = (by) => Promise.all([by('ledger__effect', values), by('ledger__effect', values)]);
  const ids = (await send(brief)).map(runOf);
  ledger.release('pair');
  await Promise.all(ids.map((id) => api.settled(id)));
  expect(new Set((await send(call)).map(runOf))).toEqual(new Set(ids));
  expect(ids).not.toContain(runOf(await call('ledger__effect', values)));
});

test('a held call is forgotten only after its reply, so a repeat finds it if the gateway died first', async () => {
  const values = { label: 'kept', hold: 'kept' };
  const runId = runOf(await (await open(sam, 0))('ledger__effect', values));
  ledger.release('kept');
  await api.settled(runId);
  await query(database, `CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'kept'; END $$`);
  await query(database, 'CREATE TRIGGER keep BEFORE DELETE ON tool_calls FOR EACH STATEMENT EXECUTE FUNCTION keep()');
  onTestFinished(() => query(database, 'DROP TRIGGER keep ON tool_calls'));
  const call = await open(sam);
  expect((await call('ledger__effect', values)).isError).toBeFalsy();
  await query(database, "UPDATE tool_calls SET gateway = 'dead' WHERE run_id = $1", runId);
  expect(runOf(await call('ledger__effect', values))).toBe(runId);
  expect(ledger.calls('kept')).toHaveLength(1);
});

test('a result that a gateway off the bus has just given is not given again', async () => {
  const values = { label: 'noted', hold: 'noted' };
  const runId = runOf(await (await open(sam, 0))('ledger__effect', values));
  ledger.release('noted');
  await api.settled(runId);
  // The row now names a gateway that cannot be reached, whose delete lands as soon as this one has read the row.
  await query(database, "UPDATE tool_calls SET gateway = 'unreachable' WHERE run_id = $1", runId);
  await query(
    database,
    `CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
      $$ BEGIN DELETE FROM tool_calls WHERE gateway = 'unreachable'; RETURN NULL; END $$`,
  );
  await query(database, 'CREATE TRIGGER note AFTER INSERT ON tool_calls FOR EACH STATEMENT EXECUTE FUNCTION note()');
  expect(runOf(await (await open(sam))('ledger__effect', values))).not.toBe(runId);
  expect(ledger.calls('noted')).toHaveLength(2);
});
