import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import pg from 'pg';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { apiAt, dump, eventually, projectForTest, query, stackForFile, steps } from './stack.ts';

const KEY = randomBytes(24);
const SECRET = `whsec_${KEY.toString('base64')}`;
const NEXT_SECRET = 'the/next/secret/in/line';
const signature = (id, timestamp, body) =>
  `v1,${createHmac('sha256', KEY).update(`${id}.${timestamp}.${body}`).digest('base64')}`;

/** It turns down the first attempt of each notice. */
const posts: { path: string; headers: object; body: string; accepted: boolean }[] = [];
const receiver = createServer((request, response) => void receive(request, response)).listen(0, '127.0.0.1');
async function receive(request, response) {
  const { url: path = '', headers } = request;
  const accepted = posts.some((post) => post.headers['webhook-id'] === headers['webhook-id']);
  posts.push({ path, headers, body: await text(request), accepted });
  response.writeHead(accepted ? 204 : 307, { location: '/elsewhere' }).end();
}
await once(receiver, 'listening');
afterAll(() => void receiver.close());
const notice = (path, more) => ({
  url: `http://127.0.0.1:${receiver.address().port}/${path}`,
  secret: '${HOOK}',
  ...more,
});

const { api, withKey, project, database, server } = await stackForFile({
  env: { HOOK: SECRET, OTHER: SECRET, SHORT: 'guessable', NEXT: NEXT_SECRET },
  settings: {
    allow: {
      env: ['OTHER'],
      webhook_secrets: [{ variable: 'HOOK', namespaces: ['default', 'tenant'] }, 'UNSET', 'SHORT'],
    },
    limits: { input_size: '4 KiB' },
    retention: '1 day',
    notices: {
      all: notice('all', { namespaces: ['told'] }),
      failures: notice('failures', { namespaces: ['told'], events: ['run.failed'] }),
    },
  },
});
const scheduler = await project.serve('scheduler');
const END = { id: 'done', type: 'end' };
const FAIL = { id: 'each', type: 'loop', over: '$input.nothing', do: [{ id: 'a', type: 'assign', set: { a: 1 } }] };
const ASK = { id: 'ask', type: 'approval', prompt: 'Go on?' };
const runsOf = async (id, client = api) => (await client.ok('GET', `/runs?workflow_id=${id}&limit=1000`)).toReversed();

describe('a cron trigger', () => {
  const everySecond = (id, rules, step: object = END) => ({
    ...steps(id, step),
    inputs: { scheduled_at: { type: 'string' } },
    triggers: [{ cron: '* * * * * *', ...rules }],
  });
  const publish = (workflow) => {
    onTestFinished(() => api.send('DELETE', `/workflows/${workflow.id}`));
    return api.ok('PUT', `/workflows/${workflow.id}`, workflow);
  };
  const untilRuns = (id, enough) =>
    eventually(async () => {
      const runs = await runsOf(id);
      expect(enough(runs)).toBe(true);
      return runs;
    });

  test('fires each tick once with two schedulers, also through a backlog and a new revision', async () => {
    const rules = { overlap: 'allow', catch_up: 'all' };
    await publish(everySecond('ticking', { ...rules, input: { n: 1 } }));
    await untilRuns('ticking', (runs) => runs.length > 0);
    await publish(everySecond('ticking', { ...rules, input: { n: 2 } }));
    await publish({ ...everySecond('behind'), triggers: [{ cron: '0 0 1 1 *', ...rules }] });
    await query(
      database,
      "UPDATE schedules SET next_fire_at = '1800-01-01Z', due_at = now() WHERE workflow_id = 'behind'",
    );

    const runs = await untilRuns('ticking', (all) => all.filter(({ revision }) => revision === 2).length > 1);
    const seconds = runs.map(({ input }) => Date.parse(input.scheduled_at) / 1000);
    expect(seconds).toEqual(seconds.map((_, index) => seconds[0] + index));
    for (const run of runs) expect(run).toMatchObject({ started_by: 'cron trigger', input: { n: run.revision } });

    const year = new Date().getUTCFullYear();
    await eventually(async () => {
      expect((await api.ok('GET', '/workflows/behind')).next_fire_at).toBe(`${year + 1}-01-01T00:00:00.000Z`);
    });
    const madeUp = await untilRuns('behind', (all) => all.every(({ status }) => status === 'completed'));
    const years = madeUp.map(({ input }) => Number.parseInt(input.scheduled_at, 10)).toSorted((a, b) => a - b);
    expect(years).toEqual(Array.from({ length: 100 }, (_, index) => year - 99 + index));
    expect(await project.run(['workflows', 'list'], { BELAY_URL: api.url })).toMatchObject({
      stdout: expect.stringMatching(/NEXT\nbehind .* \d{4}-\d\d-\d\d.* \d{4}-\d\d-\d\d/),
    });
  });

  test('skips or holds its ticks while its last run waits for someone', async () => {
    await publish(everySecond('waiting', { overlap: 'wait', catch_up: 'all' }, ASK));
    await publish(everySecond('skipping', {}, ASK));
    const tickOf = (run) => Date.parse(run.input.scheduled_at);
    const firsts = await Promise.all(
      ['waiting', 'skipping'].map(async (id) => (await untilRuns(id, (runs) => runs.length > 0))[0]),
    );
    await eventually(async () => {
      const next = (await api.ok('GET', '/workflows/skipping')).next_fire_at;
      expect(Date.parse(next)).toBeGreaterThan(tickOf(firsts[1]) + 1000);
    });
    const gaps = [];
    for (const first of firsts) {
      expect(await runsOf(first.workflow_id)).toHaveLength(1);
      await api.ok('POST', `/runs/${first.id}/cancel`);
      gaps.push(tickOf((await untilRuns(first.workflow_id, (runs) => runs.length > 1))[1]) - tickOf(first));
    }
    expect(gaps[0]).toBe(1000);
    expect(gaps[1]).toBeGreaterThan(1000);
  });
});

describe('a webhook', async () => {
  const hooked = (id, variable = 'HOOK') => ({
    ...steps(id, { ...END, result: '$input.order' }),
    inputs: { order: { type: 'string' } },
    triggers: [{ webhook: { secret: `\${env:${variable}}` } }],
  });
  const post = (path, body, headers) => apiAt(api.url, '').send('POST', `/hooks/${path}`, body, headers);
  function deliver(path, body = '{ "order": "é1" }', id: string = randomUUID(), signed = body) {
    const now = String(Math.floor(Date.now() / 1000));
    return post(path, body, {
      'webhook-id': id,
      'webhook-timestamp': now,
      'webhook-signature': signature(id, now, signed),
    });
  }
  await api.ok('POST', '/workflows', hooked('orders'));
  await api.ok('POST', '/workflows', hooked('unset', 'UNSET'));
  await api.ok('POST', '/workflows', hooked('short', 'SHORT'));
  await api.ok('POST', '/workflows', steps('plain', END));

  test('starts one run for copies of a delivery that race, and for one that comes later', async () => {
    const holder = new pg.Client(database.url);
    await holder.connect();
    onTestFinished(() => holder.end());
    const second = await project.serve('gateway');
    onTestFinished(() => second.process.stop());
    await holder.query('BEGIN; LOCK runs IN SHARE MODE');
    const [body, now] = ['{"order": "A1"}', String(Math.floor(Date.now() / 1000))];
    const headers = {
      'webhook-id': 'once',
      'webhook-timestamp': now,
      'webhook-signature': signature('once', now, body),
    };
    const copies = [api.url, second.url].map((url) => apiAt(url, '').send('POST', '/hooks/orders', body, headers));
    const blocked = `SELECT FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock' AND query ~ '^\\s*INSERT INTO runs'`;
    await eventually(async () => expect(await query(database, blocked)).toHaveLength(2));
    await holder.query('COMMIT');
    const replies = [...(await Promise.all(copies)), await deliver('orders', '{}', 'once')];
    const [run, ...others] = await runsOf('orders');
    expect(others).toEqual([]);
    expect(replies.map((reply) => [reply.status, reply.body])).toEqual(replies.map(() => [202, { id: run.id }]));
    expect(await api.settled(run.id)).toMatchObject({ output: 'A1', started_by: 'webhook trigger' });
  });

  test("takes GitHub's deliveries, as JSON or as a form, and starts nothing for its ping", async () => {
    const github = async (body, event = 'push') => {
      const signed = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
      const headers = { 'x-hub-signature-256': signed, 'x-github-event': event, 'x-github-delivery': body };
      return (await post('orders', body, headers)).body.id;
    };
    const ids = [await github('{"order":"B"}'), await github('payload=%7B%22order%22%3A%22C+1%22%7D')];
    expect(await Promise.all(ids.map(api.settled))).toMatchObject([{ output: 'B' }, { output: 'C 1' }]);
    expect([await github('{"order":"B"}'), await github('{"order":"D"}', 'ping')]).toEqual([ids[0], null]);
  });

  test('takes the same signed bytes once, whatever else comes with them and after their run is removed', async () => {
    await api.ok('POST', '/workflows', hooked('replayed'));
    const github = async (body, headers, search = '') => {
      const signed = { 'x-hub-signature-256': `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}` };
      return (await post(`replayed${search}`, body, { ...signed, ...headers })).body.id;
    };
    const body = '{"order":"once"}';
    const id = await github(body, { 'x-github-delivery': 'd1' });
    await api.settled(id);
    await query(database, 'DELETE FROM runs WHERE id = $1', id);
    const repeats = [
      await github(body, { 'x-github-delivery': 'd2' }),
      await github(body, { 'content-type': 'text/plain' }, '?attempt=2'),
      await github('{ "order": "once" }', { 'x-github-delivery': 'd1' }),
    ];
    expect(repeats).toEqual([id, id, id]);
    expect(await github('{"order":"P","zen":"Keep it simple.","hook_id":1}', { 'x-github-event': 'push' })).toBeNull();
    expect(await runsOf('replayed')).toEqual([]);

    // The replay above did not use up the id that it came with.
    const next = await github('{"order":"next"}', { 'x-github-delivery': 'd2' });
    const [twice, now] = ['{"order":"twice"}', String(Math.floor(Date.now() / 1000))];
    const standard = { 'webhook-id': 'w1', 'webhook-timestamp': now, 'webhook-signature': signature('w1', now, twice) };
    const both = await github(twice, standard);
    expect(await github(twice, {})).toBe(both);
    expect((await runsOf('replayed')).map((run) => run.id)).toEqual([next, both]);
  });

  test('is refused with its cause, and starts nothing', async () => {
    const before = await runsOf('orders');
    const refusals = [
      [post('orders', '{}', {}), 401, 'neither'],
      [deliver('orders', '{"order":"X"}', 'forged', '{}'), 401, 'does not match'],
      [deliver('orders', '{"order":'), 400, 'not JSON'],
      [deliver('orders', '[]'), 422, 'must be a mapping'],
      [deliver('orders', '{}'), 422, '"order" is required'],
      [deliver('orders', JSON.stringify({ order: SECRET })), 422, 'configured secret'],
      [deliver('orders', ' '.repeat(5000)), 413, '4096 bytes (limits.input_size)'],
      [deliver('orders', '['.repeat(2000) + ']'.repeat(2000)), 413, 'levels deep'],
      [deliver('orders?namespace=%00'), 422, 'namespace'],
      [deliver('unset'), 503, 'no usable secret'],
      [deliver('short'), 503, 'no usable secret'],
      ...['plain', 'absent', '%00', 'orders?namespace=other'].map((path) => [deliver(path), 404, 'no webhook here']),
    ];
    for (const [reply, status, words] of refusals)
      expect((await reply).body).toMatchObject({ status, detail: expect.stringContaining(words) });
    expect(await runsOf('orders')).toHaveLength(before.length);
  });

  test('belongs to its namespace, and may name only the variables under allow.webhook_secrets unless it is trusted', async () => {
    const tenant = await withKey(['admin'], { namespace: 'tenant' });
    expect((await tenant.send('POST', '/workflows', hooked('orders', 'OTHER'))).body).toMatchObject({
      diagnostics: [{ code: 'not_allowed', message: expect.stringContaining('OTHER') }],
    });
    expect((await tenant.send('POST', '/workflows', hooked('orders', 'SHORT'))).body).toMatchObject({
      diagnostics: [{ code: 'not_allowed', hint: expect.stringContaining('for the namespace tenant') }],
    });
    await tenant.ok('POST', '/workflows', hooked('orders'));
    const { id } = (await deliver('orders?namespace=tenant', undefined, 'once')).body;
    expect(await tenant.settled(id)).toMatchObject({ output: 'é1' });
    await api.ok('POST', '/workflows?trusted=true', hooked('own', 'OTHER'));
    expect((await deliver('own')).status).toBe(202);
    await api.ok('DELETE', '/workflows/own');
    expect((await deliver('own')).status).toBe(404);
  });

  test('gets 429 past the rate, which neither strangers, repeats nor other webhooks use up', async () => {
    const limited = await projectForTest({
      env: { HOOK: SECRET },
      settings: { workflows: ['hooks'], limits: { requests_per_second: 3 } },
    });
    for (const id of ['busy', 'calm']) await limited.project.write(`hooks/${id}.json`, hooked(id));
    const gateway = apiAt((await limited.project.serve('gateway')).url, '');
    const send = (id, secret, order) => {
      const body = JSON.stringify({ order: String(order) });
      const digest = createHmac('sha256', secret).update(body).digest('hex');
      return gateway.send('POST', `/hooks/${id}`, body, { 'x-hub-signature-256': `sha256=${digest}` });
    };
    const burst = (id, secret, same) =>
      Promise.all(Array.from({ length: 60 }, (_, order) => send(id, secret, same ?? order)));

    const [signed, unsigned] = await Promise.all([burst('busy', SECRET), burst('calm', 'a guess')]);
    const refused = signed.find(({ status }) => status === 429)!;
    expect(refused.headers.get('retry-after')).toBe('1');
    expect(refused.body).toMatchObject({
      code: 'rate_limited',
      detail: expect.stringContaining('requests_per_second'),
    });
    expect(new Set(unsigned.map(({ status }) => status))).toEqual(new Set([401]));
    expect((await send('calm', SECRET, 1)).status).toBe(202);
    const repeats = await burst('calm', SECRET, 1);
    expect(new Set(repeats.map(({ status }) => status))).toEqual(new Set([202]));
  });

  test('has a secret that no submitted workflow can read', async () => {
    const params = { path: 'taken', content: '${env:HOOK}' };
    const workflow = { name: 'Take', nodes: [{ id: 'a', mcp_server: 'file_tools', tool: 'write_file', params }] };
    expect((await api.send('POST', '/runs', { workflow })).body).toMatchObject({
      diagnostics: [{ code: 'not_allowed', message: expect.stringContaining('read the environment variable HOOK') }],
    });
  });

  test('refuses a body with any of its secrets, however that is escaped', async () => {
    const triggers = ['HOOK', 'NEXT'].flatMap((variable) => hooked('changing', variable).triggers);
    await api.ok('POST', '/workflows?trusted=true', { ...hooked('changing'), triggers });
    const body = JSON.stringify({ order: NEXT_SECRET }).replaceAll('/', '\\/');
    expect((await deliver('changing', body)).body).toMatchObject({ code: 'contains_secret' });
  });
});

test('notices are signed, retried under one id, and kept to their events and namespaces', async () => {
  const told = await withKey(['admin'], { namespace: 'told' });
  await api.run(steps('untold', ASK));
  await told.ok('POST', '/workflows', steps('child', FAIL));
  const failed = await told.run(steps('parent', { id: 'sub', type: 'workflow', workflow_id: 'child' }));
  const asking = await told.run(steps('asking', ASK));
  const [item] = await told.items(asking.id);
  await eventually(() => expect(posts.filter(({ accepted }) => accepted)).toHaveLength(3));
  await eventually(async () => expect(await query(database, 'SELECT FROM deliveries')).toEqual([]));

  expect(posts).toHaveLength(6);
  for (const { headers, body } of posts)
    expect(headers['webhook-signature']).toBe(signature(headers['webhook-id'], headers['webhook-timestamp'], body));
  const got = (path, type) =>
    posts
      .filter((post) => post.accepted && post.path === path)
      .map(({ body }) => JSON.parse(body))
      .find((body) => body.type === type);
  expect(got('/all', 'work_item.created')).toMatchObject({
    timestamp: item.created_at,
    data: {
      id: item.id,
      run_id: asking.id,
      namespace: 'told',
      workflow_id: 'asking',
      kind: 'approval',
      prompt: 'Go on?',
    },
  });
  for (const path of ['/all', '/failures'])
    expect(got(path, 'run.failed')).toMatchObject({
      timestamp: failed.ended_at,
      data: { id: failed.id, error: failed.error },
    });
  expect((await dump(database)) + server.process.stderr + scheduler.process.stderr).not.toContain(SECRET.slice(6));
});

test('a scheduler removes old runs, but not those that a young retry goes on from', async () => {
  const failing = steps('failing', FAIL);
  const [old, retried, waiting] = await Promise.all(
    [steps('old', END), failing, steps('live', ASK)].map((w) => api.run(w)),
  );
  await api.settled((await api.ok('POST', `/runs/${retried.id}/retry`)).id);
  const ids = [old.id, retried.id, waiting.id];
  const aging = "UPDATE runs SET created_at = '2020-01-01', ended_at = ended_at - interval '2 days' WHERE id = ANY($1)";
  await query(database, aging, ids);
  await project.serve('scheduler');
  const statuses = () => Promise.all(ids.map(async (id) => (await api.send('GET', `/runs/${id}`)).status));
  await eventually(async () => expect(await statuses()).toEqual([404, 200, 200]));
});

test("only a process that sends notices needs their secrets, and belay run's own stack fires no trigger", async () => {
  for (const command of ['scheduler', 'mcp']) {
    const refused = await project.run([command], { HOOK: undefined, BELAY_HOME: 'no-server' });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('HOOK is not set') });
  }

  const { project: alone, database: own } = await projectForTest({
    settings: { workflows: ['ticks.json'], notices: { all: notice('all', {}) } },
  });
  const nap = { id: 'nap', type: 'sleep', duration: 1.5 };
  await alone.write('ticks.json', { ...steps('ticks', nap), triggers: [{ cron: '* * * * * *' }] });
  expect(await alone.run(['run', 'ticks'])).toMatchObject({ code: 0 });
  expect(await query(own, 'SELECT started_by FROM runs')).toEqual([{ started_by: 'admin' }]);
  expect(await query(own, 'SELECT FROM schedules WHERE due_at < now()')).toHaveLength(1);
});
