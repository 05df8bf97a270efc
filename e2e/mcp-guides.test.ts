import { randomUUID } from 'node:crypto';
import { ADMIN_KEY } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { connectMcp } from './mcp-clients.ts';
import { apiAt, chain, eventually, node, openProject, query as sql } from './stack.ts';

const { project, ledger, database, dispose } = await openProject({
  redis: true,
  settings: (server) => ({
    mcp_servers: {
      strict: { ...server, tools: { effect: { requires_approval: true } } },
      gone: { command: 'no-such-command' },
      own: { ...server, connection: 'per_run' },
    },
  }),
});
afterAll(dispose);
const urls = (await Promise.all([project.serve('up'), project.serve('gateway')])).map(({ url }) => url);
const api = apiAt(urls[0]);

const step = (tool, more = {}) => ({ name: tool, tool: `ledger-${tool}`, ...more });
const publish = (id, more) => api.ok('PUT', `/workflows/${id}`, { id, name: id, ...more });
const ORDERED = {
  overview: 'Look before you pay.',
  warnings: ['Never pay twice.'],
  prompt_sections: { core: ['overview'] },
  tool_guide: [{ tool: 'ledger-echo' }],
  jobs: { pay: { steps: [step('read'), step('upsert'), step('effect')] } },
};
await publish('ordered', ORDERED);
await publish('gated', {
  tool_guide: [{ tool: 'strict-effect' }, { tool: 'own-read' }, { tool: 'ledger-read' }],
  jobs: { small: { steps: [step('effect')] }, large: { steps: [step('effect', { requires_approval: true })] } },
});

const newKey = async (scopes = ['read', 'run']) => (await api.ok('POST', '/keys', { name: 'assistant', scopes })).key;
const connect = async (id, options = {}) =>
  connectMcp({ url: api.url, path: `/mcp/guides/${id}`, key: await newKey(), ...options });
/** One caller, with a client on each gateway. */
async function onBoth(id, query) {
  const key = await newKey();
  return Promise.all(urls.map((url, index) => connect(id, { url, key, query, sdk: index + 1 })));
}
const race = (clients, ...call) =>
  Promise.all([...clients, ...clients, ...clients].map((client) => client.call(...call)));
const labelled = (more = {}) => ({ label: randomUUID(), ...more });
const count = ({ label }) => ledger.calls(label).length;
const itemOf = (caseId) => eventually(async () => (await api.items(caseId))[0] ?? Promise.reject(new Error('No item')));
const approve = async (caseId, approved = true) => api.answer(await itemOf(caseId), { approved });
const outOfOrder = { isError: true, error: { code: 'out_of_order' } };

test.each([
  [1, 'http'],
  [1, 'sse'],
  [2, 'http'],
  [2, 'sse'],
])('a %s.x client over %s gets the guide, its tools and a warning out of order', async (sdk, over) => {
  const { client, tools, call } = await connect('ordered', { sdk, over });
  expect(client.getInstructions()).toContain('Look before you pay.');
  expect(client.getInstructions()).not.toContain('Never pay twice.');
  const names = ['ledger-read', 'ledger-upsert', 'ledger-effect', 'ledger-echo', 'get_workflow_guidance'];
  expect(tools.map(({ name }) => name)).toEqual(names);
  expect(tools[0].inputSchema.properties.label.type).toBe('string');
  expect((await call('get_workflow_guidance', { section_names: ['warnings'] })).text).toContain('Never pay twice.');

  const values = labelled({ value: 7 });
  const early = await call('ledger-effect', values);
  expect(early).toMatchObject({
    status: 'completed',
    output: { value: 7 },
    warning: expect.stringContaining('ledger-read next'),
  });
  expect(count(values)).toBe(1);
  const run = await api.ok('GET', `/runs/${early.caseId}`);
  expect(run).toMatchObject({
    workflow_id: 'ordered',
    started_by: 'assistant',
    steps: [{ id: 'ledger-effect', input: values }],
  });
  for (const name of ['ledger-read', 'ledger-echo', 'ledger-upsert', 'ledger-effect'])
    expect(Object.keys(await call(name))).toEqual(['caseId', 'status', 'output']);
});

test('strict order is kept per caller across replicas, and only a call that completes moves it on', async () => {
  const [a, b] = await onBoth('ordered', '?strict=true');
  const refused = labelled();
  expect(await a.call('ledger-upsert', refused)).toMatchObject(outOfOrder);
  expect(await a.call('ledger-read', labelled({ fail: 9 }))).toMatchObject({ isError: true, status: 'failed' });
  expect(await b.call('ledger-upsert', refused)).toMatchObject(outOfOrder);

  const slow = labelled({ hold: 'slow-read' });
  const reading = a.call('ledger-read', slow);
  await eventually(() => expect(count(slow)).toBe(1));
  expect((await b.call('ledger-upsert', refused)).error.message).toContain('"ledger-read" has not ended');
  ledger.release('slow-read');
  await reading;
  expect(await (await connect('ordered', { query: '?strict=true' })).call('ledger-upsert', refused)).toMatchObject(
    outOfOrder,
  );
  expect(count(refused)).toBe(0);

  for (const name of ['ledger-upsert', 'ledger-effect']) {
    const values = labelled();
    const results = await race([a, b], name, values);
    expect([results.filter(({ error }) => error?.code === 'out_of_order').length, count(values)]).toEqual([5, 1]);
  }
});

test.each([
  ['on one step of the guide', 'ledger-effect'],
  ['in the settings', 'strict-effect'],
])('racing repeats of a call gated %s are one call, and the same call after its result is another', async (_, name) => {
  const [a, b] = await onBoth('gated', '?wait=0');
  const values = labelled({ value: { a: 1, b: 2 } });
  const results = await race([a, b], name, values);
  const { caseId, next } = results[0];
  expect(new Set(results.map((result) => result.caseId))).toEqual(new Set([caseId]));
  expect(next).toContain('again with exactly the same arguments');
  expect(await itemOf(caseId)).toMatchObject({ step: name, path: name, data: { arguments: values } });
  expect(await b.call(name, { value: { b: 2, a: 1 }, label: values.label })).toMatchObject({
    caseId,
    workItems: [{ kind: 'approval' }],
  });
  const other = await a.call(name, { ...values, value: 2 });
  const strangers = await (await connect('gated', { query: '?wait=0' })).call(name, values);
  expect([new Set([caseId, other.caseId, strangers.caseId]).size, count(values)]).toEqual([3, 0]);

  await approve(caseId);
  await eventually(async () => expect((await api.settled(caseId)).status).toBe('completed'));
  expect(await b.call(name, values)).toMatchObject({
    caseId,
    output: { value: values.value },
    note: expect.any(String),
  });

  const again = await a.call(name, values);
  expect(again.caseId).not.toBe(caseId);
  await approve(again.caseId, false);
  await eventually(async () => expect((await api.settled(again.caseId)).status).toBe('failed'));
  expect(await b.call(name, values)).toMatchObject({ isError: true, caseId: again.caseId });
  expect(count(values)).toBe(1);
});

const heldItem = (values) =>
  eventually(async () => {
    const items = (await api.ok('GET', '/work-items?limit=1000')).filter(
      ({ data }) => data?.arguments?.label === values.label,
    );
    expect(items).toHaveLength(1);
    return items[0];
  });

test('a gated call answers as soon as it is approved, also to a caller who gave up and came back', async () => {
  const [a, b] = await onBoth('gated');
  const values = labelled();
  const giveUp = new AbortController();
  const abandoned = b.call('ledger-effect', values, { signal: giveUp.signal }).catch(() => 'left');
  const item = await heldItem(values);
  giveUp.abort();
  expect(await abandoned).toBe('left');
  const { promise: joined, resolve: onprogress } = Promise.withResolvers();
  const waiting = a.call('ledger-effect', values, { onprogress });
  await joined;
  await api.answer(item, { approved: true });
  expect([await waiting, count(values)]).toMatchObject([{ status: 'completed', caseId: item.run_id }, 1]);
});

test('progress counts up while a call is held, and the caller learns of arguments that the approver changed', async () => {
  const { call } = await connect('gated');
  const [values, progress] = [labelled({ value: 100 }), []];
  const waiting = call('ledger-effect', values, { onprogress: (update) => progress.push(update) });
  await eventually(() => expect(progress.at(-1).message).toContain('waiting for an answer'));
  const edited = { ...values, value: 10 };
  await api.answer(await heldItem(values), { approved: true, arguments: edited });
  expect(await waiting).toMatchObject({ editedArguments: edited, output: { value: 10 } });
  expect(progress.map((update) => update.progress)).toEqual(progress.map((_, index) => index + 1));
});

test.each([1, 2])("a %s.x client's user is asked only if the key may approve", async (sdk) => {
  const form = () => ({ action: 'accept', content: { approved: true } });
  const [mayNot, may] = [labelled(), labelled()];
  const assistant = await connect('gated', { sdk, form, query: '?wait=0.4' });
  expect((await assistant.call('ledger-effect', mayNot)).next).toBeDefined();
  const person = await connect('gated', { sdk, form, key: await newKey(['read', 'run', 'approve']) });
  for (const _ of [1, 2]) expect((await person.call('ledger-effect', may)).status).toBe('completed');
  expect([count(mayNot), count(may)]).toEqual([0, 2]);
});

test('a slow call is collected by repeating it, and an idempotency key gives the first call again', async () => {
  const [a, b] = await onBoth('gated', '?wait=0');
  const slow = labelled({ hold: 'slow-call' });
  const { caseId } = await a.call('ledger-read', slow);
  ledger.release('slow-call');
  await api.settled(caseId);
  expect([await b.call('ledger-read', slow), count(slow)]).toMatchObject([{ caseId, status: 'completed' }, 1]);

  const { client } = await connect('gated');
  const params = { name: 'ledger-read', arguments: labelled(), _meta: { 'belay/idempotencyKey': 'once' } };
  const [first, repeat] = [await client.callTool(params), await client.callTool(params)];
  expect([repeat, count(params.arguments)]).toEqual([first, 1]);
});

test.each(['completed', 'waiting'])(
  'a result is still collected by its repeat, with no second effect, behind 200 held calls that are %s',
  async (status) => {
    const id = `crowded-${status}`;
    await publish(id, { tool_guide: [{ tool: 'strict-effect' }], jobs: ORDERED.jobs });
    const [a, b] = await onBoth(id, '?wait=0');
    const [early, late] = [labelled({ hold: id }), labelled({ hold: `${id}-late` })];
    const first = await a.call('ledger-effect', early);
    const crowd = await sql(
      database,
      `INSERT INTO runs (id, namespace, workflow_id, plan_hash, semantics, input, started_by, status, state, ended_at)
       SELECT gen_random_uuid(), 'default', $1, '', 1, '{}', '', $2::run_status, 'parked',
         CASE WHEN $2::run_status = 'completed' THEN now() END
       FROM generate_series(1, 200)
       RETURNING id`,
      id,
      status,
    );
    await sql(
      database,
      `INSERT INTO tool_calls (run_id, namespace, caller, digest, gated)
       SELECT id, namespace, caller, id, false FROM tool_calls, unnest($2::uuid[]) id WHERE run_id = $1`,
      first.caseId,
      crowd.map((run) => run.id),
    );
    ledger.release(id);
    await api.settled(first.caseId);

    const second = await a.call('ledger-effect', late);
    const gated = await a.call('strict-effect', labelled());
    expect(gated.error?.code).toBe(status === 'waiting' ? 'too_many_held_calls' : undefined);
    ledger.release(`${id}-late`);
    await api.settled(second.caseId);

    expect(await b.call('ledger-effect', early)).toMatchObject({ caseId: first.caseId, status: 'completed' });
    expect(await b.call('ledger-effect', late)).toMatchObject({ caseId: second.caseId, status: 'completed' });
    expect([count(early), count(late)]).toEqual([1, 1]);
    expect((await b.call('ledger-effect', early)).caseId).not.toBe(first.caseId);
  },
);

test("a guide's own gate holds calls until one is approved, and a new revision starts afresh", async () => {
  const guarded = { ...ORDERED, settings: { requires_approval: true } };
  await publish('guarded', guarded);
  const { call } = await connect('guarded', { sdk: 1, over: 'sse' });
  for (const overview of ['Changed.', 'Changed again.']) {
    const values = labelled();
    const first = call('ledger-read', values);
    await api.answer(await heldItem(values), { approved: true });
    await first;
    expect(await call('ledger-upsert')).toEqual({
      caseId: expect.any(String),
      status: 'completed',
      output: expect.anything(),
    });
    await publish('guarded', { ...guarded, overview });
  }
});

test('an unknown tool and a server that is down hide no other tool, and a call to one says why', async () => {
  await publish('patchy', { mcp_tools: ['gone-read', 'ledger-reed', 'ledger-read', 'list_files'] });
  const { tools, call } = await connect('patchy');
  expect(tools.map(({ name }) => name)).toEqual(['ledger-read', 'list_files']);
  expect(await call('ledger-read', labelled())).toMatchObject({ status: 'completed' });
  expect(await call('list_files')).toMatchObject({ status: 'completed' });
  const errors = await Promise.all(['gone-read', 'ledger-reed'].map(async (name) => (await call(name)).error));
  expect(errors).toEqual([
    { code: 'server_down', message: expect.stringContaining('"no-such-command" was not found') },
    { code: 'server_down', message: expect.stringContaining('"ledger-reed" cannot be looked up') },
  ]);
  const chat = await api.ok('POST', '/chats', { workflow_id: 'patchy' });
  expect(chat.warnings.map(({ code }) => code)).toEqual(['server_down', 'server_down']);
});

test('a server that keeps state has a process for each caller', async () => {
  const [ann, bob] = [await connect('gated', { key: await newKey() }), await connect('gated', { key: await newKey() })];
  for (const { call } of [ann, bob, ann]) await call('own-read', { label: 'stateful' });
  const [first, other, again] = ledger.calls('stateful').map(({ pid }) => pid);
  expect([again, other === first]).toEqual([first, false]);
  expect(ledger.calls('stateful')).toHaveLength(3);
});

test('what cannot be called is refused with its reason, and starts no run', async () => {
  const { call } = await connect('gated');
  const runs = await api.ok('GET', '/runs?limit=1');
  const codeOf = async (...asked) => (await call(...asked)).error.code;
  expect(await codeOf('ledger-upsert')).toBe('not_found');
  expect(await codeOf('ledger-effect', { label: 5 })).toBe('invalid_input');
  const key = await newKey();
  for (const _ of [1, 2]) {
    const leaky = await (await connect('gated', { key })).call('ledger-effect', { label: ADMIN_KEY });
    expect(leaky.error.code).toBe('contains_secret');
  }
  expect((await (await connect('gated', { key: await newKey(['read']) })).call('ledger-read')).error.code).toBe(
    'forbidden',
  );
  expect((await api.ok('GET', '/runs?limit=1'))[0].id).toBe(runs[0].id);

  await api.ok('POST', '/workflows', { ...chain(node('a', 'read')), id: 'graph' });
  const { key: foreign } = await api.ok('POST', '/keys', { name: 'a', scopes: ['read'], namespace: 'other' });
  const statusOf = async (caller, path) =>
    (await caller.send('POST', `/mcp/guides/${path}`, { jsonrpc: '2.0', id: 1, method: 'tools/list' })).status;
  const asked = [
    [api, 'graph'],
    [api, 'none'],
    [apiAt(api.url, foreign), 'gated'],
    [apiAt(api.url, await newKey(['run'])), 'gated'],
    [api, 'gated?strict=maybe'],
  ];
  expect(await Promise.all(asked.map(([caller, path]) => statusOf(caller, path)))).toEqual([404, 404, 404, 403, 422]);
});
