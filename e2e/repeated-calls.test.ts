// Two processes that have no Redis, and so know of each other only through Postgres.
import { randomUUID } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectMcp } from './mcp-clients.ts';
import { eventually, mcp, query, stackForFile, steps } from './stack.ts';

const { api, project, ledger, database } = await stackForFile({
  http: true,
  settings: {
    policies: [
      { name: 'large', tools: ['ledger.effect'], when: "has(args.value) && args.value == 'large'", approval: {} },
    ],
    toolsets: { all: { tools: ['ledger.*', 'workflow:*'] } },
  },
});
const other = await project.serve('up');
await api.ok('PUT', '/workflows/guide', {
  id: 'guide',
  name: 'Guide',
  mcp_tools: ['ledger-effect', 'ledger-decline', 'ledger-throw'],
});
const { key } = await api.ok('POST', '/keys', { name: 'sam', scopes: ['run', 'read'] });

const TOOLSET = { kind: 'toolset', path: '/mcp/toolsets/all', prefix: 'ledger__' };
const GUIDE = { kind: 'guide', path: '/mcp/guides/guide', prefix: 'ledger-' };
async function open({ path, prefix }, wait = 45, url = api.url) {
  const { client } = await connectMcp({ url, key, path, query: `?wait=${wait}` });
  return (tool, values) => client.callTool({ name: prefix + tool, arguments: values });
}
const labelled = (more = {}) => ({ label: randomUUID(), ...more });
const count = ({ label }) => ledger.calls(label).length;
const reaches = (values, calls) => eventually(() => expect(count(values)).toBe(calls));
const runOf = (result) => result._meta?.['belay/runId'] ?? result.structuredContent.caseId;
const errorOf = (result) => JSON.parse(result.content[0].text).error;
const itemOf = (runId) =>
  eventually(async () => (await api.items(runId))[0] ?? Promise.reject(new Error('No item yet.')));
const ends = (runId, status) => eventually(async () => expect((await api.settled(runId)).status).toBe(status));

/** Makes a call whose outcome is unknown, and cancels its run without saying what happened. */
async function leaveInDoubt(call, values) {
  const runId = runOf(await call('throw', values).catch(() => call('throw', values)));
  await itemOf(runId);
  await api.ok('POST', `/runs/${runId}/cancel`, {});
  await ends(runId, 'cancelled');
  return runId;
}

describe.each([TOOLSET, GUIDE])('through a $kind', (endpoint) => {
  test("a repeat joins an operator's latest retry, even after it has had the first failure", async () => {
    const [call, values] = [await open(endpoint), labelled({ value: 'No' })];
    const first = runOf(await call('decline', values));
    let latest;
    for (const _ of [1, 2]) {
      latest = (await api.ok('POST', `/runs/${first}/retry`, {})).id;
      await ends(latest, 'failed');
    }
    const repeat = await call('decline', values);
    expect([runOf(repeat), count(values)]).toEqual([latest, 3]);
    expect(JSON.stringify(repeat.content)).toMatch(/No new call was made|not made a second time/);
    await call('decline', values);
    expect(count(values)).toBe(4);
  });

  test('a cancelled call of unknown outcome is not made again until a retry has settled it', async () => {
    const [quick, call, values] = [await open(endpoint, 0), await open(endpoint), labelled({ value: 'Broken' })];
    const runId = await leaveInDoubt(quick, values);
    for (const _ of [1, 2, 3]) {
      const repeat = await call('throw', values);
      expect([runOf(repeat), repeat.isError]).toEqual([runId, true]);
    }
    const retry = await api.ok('POST', `/runs/${runId}/retry`, {});
    const item = await itemOf(retry.id);
    expect(runOf(await quick('throw', values))).toBe(retry.id);
    await api.answer(item, { resolution: 'result', result: { done: true } });
    expect([runOf(await call('throw', values)), count(values)]).toEqual([retry.id, 1]);
    await quick('throw', values).catch(() => undefined);
    await reaches(values, 2);
  });

  test('identical calls on two gateways without Redis are two calls, overlapping or one right after the other', async () => {
    const calls = [await open(endpoint), await open(endpoint, 45, other.url)];
    const overlapping = labelled({ hold: endpoint.kind });
    const first = calls[0]('effect', overlapping);
    await reaches(overlapping, 1);
    const second = calls[1]('effect', overlapping);
    await reaches(overlapping, 2);
    ledger.release(endpoint.kind);
    expect(runOf(await first)).not.toBe(runOf(await second));

    const values = labelled();
    for (const call of [...calls, ...calls]) await call('effect', values);
    expect(count(values)).toBe(4);
  });
});

test.each([
  ['fails without asking', { on_unknown: 'fail' }, {}],
  ['times out while it asks', {}, { timeout: 3 }],
])('a workflow that %s about an unknown outcome is not run again by a repeat', async (_how, ofStep, ofWorkflow) => {
  const [id, values] = [`doubt${Object.keys(ofStep).length}`, labelled({ value: 'Broken' })];
  await api.ok('POST', '/workflows', { ...steps(id, mcp('only', 'throw', values, ofStep)), ...ofWorkflow });
  const call = await open({ ...TOOLSET, prefix: 'run_' });
  for (const _ of [1, 2, 3]) expect(errorOf(await call(id, {})).code).toBe('unknown_outcome');
  expect(count(values)).toBe(1);
});

test('the first repeat of a call of unknown outcome whose run retention has deleted is told so', async () => {
  const [quick, values] = [await open(TOOLSET, 0), labelled({ value: 'Broken' })];
  const runId = await leaveInDoubt(quick, values);
  await query(database, 'DELETE FROM runs WHERE id = $1', runId);
  expect([errorOf(await quick('throw', values)).code, count(values)]).toEqual(['unknown_outcome', 1]);
  await quick('throw', values).catch(() => undefined);
  await reaches(values, 2);
});

test.each(['before', 'after'])(
  'a cancel that comes %s the stream of an older client closes stops the call',
  async (when) => {
    const values = labelled({ hold: 'never' });
    const headers = {
      authorization: `Bearer ${key}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-session-id': randomUUID(),
    };
    const post = (message, signal?) =>
      fetch(api.url + TOOLSET.path, {
        method: 'POST',
        headers,
        signal,
        body: JSON.stringify({ jsonrpc: '2.0', ...message }),
      });
    const cancel = () => post({ method: 'notifications/cancelled', params: { requestId: 1 } });
    const stream = new AbortController();
    const params = { name: 'ledger__effect', arguments: values };
    post({ id: 1, method: 'tools/call', params }, stream.signal).catch(() => undefined);
    let run;
    while (!run) [run] = await query(database, 'SELECT id FROM runs WHERE strpos(input, $1) > 0', values.label);
    if (when === 'before') await cancel();
    stream.abort();
    if (when === 'after') {
      const held = () => query(database, 'SELECT FROM tool_calls WHERE run_id = $1 AND gateway IS NULL', run.id);
      await eventually(async () => expect(await held()).toHaveLength(1));
      await cancel();
    }
    await ends(run.id, 'cancelled');
  },
);

test("a toolset call's run says what it called, and that it has no workflow to test", async () => {
  const runId = runOf(await (await open(TOOLSET))('effect', labelled()));
  expect((await api.ok('GET', `/runs/${runId}/workflow`)).source).toContain('the tool "effect" of the server "ledger"');
  expect((await api.send('GET', `/runs/${runId}/test`)).body.detail).toContain('has no workflow to test');
});

test('after kill -9, held calls, calls in flight and a call just answered are joined, and the last says so', async () => {
  const answered = labelled();
  await query(database, `CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$`);
  // The killed process never gets to forget the call that it has answered.
  await query(database, 'CREATE TRIGGER keep BEFORE DELETE ON tool_calls FOR EACH ROW EXECUTE FUNCTION keep()');
  const reply = await (await open(TOOLSET, 45, other.url))('effect', answered);
  const cases = [];
  for (const endpoint of [TOOLSET, GUIDE]) {
    const [gated, flying] = [labelled({ value: 'large' }), labelled({ hold: 'killed' })];
    const call = await open(endpoint, 45, other.url);
    for (const values of [gated, flying]) call('effect', values).catch(() => undefined);
    await reaches(flying, 1);
    const ids = await eventually(async () => {
      const text = 'SELECT id FROM runs WHERE strpos(input, $1) > 0';
      return Promise.all([gated, flying].map(async ({ label }) => (await query(database, text, label))[0].id));
    });
    cases.push({ endpoint, gated, flying, ids, item: await itemOf(ids[0]) });
  }
  await other.process.stop('SIGKILL');
  await query(database, 'DROP TRIGGER keep ON tool_calls');
  onTestFinished(() => ledger.release('killed'));

  const call = await open(TOOLSET);
  const [again] = await Promise.all([
    call('effect', answered),
    ...cases.map(async ({ endpoint, gated, flying, ids, item }) => {
      expect(runOf(await (await open(endpoint, 0))('effect', flying))).toBe(ids[1]);
      await api.answer(item, { approved: true });
      expect(runOf(await (await open(endpoint))('effect', gated))).toBe(ids[0]);
      expect([count(gated), count(flying)]).toEqual([1, 1]);
    }),
  ]);
  expect([again.structuredContent, count(answered)]).toEqual([reply.structuredContent, 1]);
  expect(again.content).toEqual([...reply.content, { type: 'text', text: expect.stringContaining('No new call') }]);
  expect((await call('effect', answered)).content).toHaveLength(reply.content.length);
  expect(count(answered)).toBe(2);
});
