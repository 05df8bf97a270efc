import { text } from 'node:stream/consumers';
import { ADMIN_KEY, Project, serveOnLoopback } from '@belay/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { accessibilityFaults, browserForFile } from './browser.ts';
import { eventually, stackForFile, steps } from './stack.ts';

const requests = [];
/** The calls that the shop refuses, as "method item". */
const refused = new Set();
const shop = await serveOnLoopback(async (request, response) => {
  const { item } = JSON.parse(await text(request));
  const call = `${request.url.split('/').at(-1)} ${item}`;
  if (refused.has(call)) return response.writeHead(400).end('{}');
  requests.push({ call, key: request.headers['idempotency-key'] });
  return response.end(JSON.stringify({ id: item }));
});
afterAll(() => shop.close());

const methods = Object.fromEntries(['hold', 'free', 'book'].map((name) => [name, { request: `POST /${name}` }]));
const url = `http://127.0.0.1:${shop.port}`;
const services = { Shop: { url, methods }, Pooled: { url: `${url}/pooled`, methods, max_concurrent: 1 } };
const { api, withKey, project } = await stackForFile({ settings: { services } });
const open = await browserForFile(api.url);

const free = { method: 'free', input: { item: '${{ result.id }}' } };
const hold = (id, item, service = 'Shop') => ({
  id,
  type: 'call',
  service,
  method: 'hold',
  input: { item },
  compensate: free,
});
const book = (item) => ({ id: 'book', type: 'call', service: 'Shop', method: 'book', input: { item } });
const child = (id, more = {}) => ({ id, type: 'workflow', workflow_id: id, ...more });
const FAIL = { id: 'stop', type: 'fail', code: 'no', message: 'No.' };
const HALT = { id: 'halt', type: 'halt' };
const register = (workflow) => api.ok('PUT', `/workflows/${workflow.id}`, workflow);
const callsOf = (prefix) => requests.map(({ call }) => call).filter((call) => call.includes(` ${prefix}`));
const ended = (id) =>
  eventually(async () => {
    const run = await api.settled(id);
    expect(run.ended_at).not.toBeNull();
    return run;
  });
const retried = async (id) => ended((await api.ok('POST', `/runs/${id}/retry`)).id);
const escalationOf = (id) =>
  eventually(async () => {
    const [run, items] = [await api.settled(id), await api.items(id)];
    expect([run.status, items]).toMatchObject(['waiting', [{ kind: 'escalation' }]]);
    return items[0];
  });

test('a failed run is undone, becomes a test, and is retried under new keys', async () => {
  refused.add('book a');
  const run = await api.run(steps('a', hold('one', 'a1'), hold('two', 'a2'), book('a')));
  expect(run).toMatchObject({ status: 'failed', error: { step: 'book' }, compensation: { status: 'completed' } });
  expect(run.steps).toMatchObject([{ undone: true }, { undone: true }, {}, { id: 'two:undo' }, { id: 'one:undo' }]);
  expect(await api.ok('GET', `/runs/${run.id}/test`)).toMatchObject({
    problems: [],
    cases: [{ expect: { compensations: ['two', 'one'] } }],
  });
  refused.delete('book a');
  expect(await retried(run.id)).toMatchObject({ status: 'completed', compensation: null });
  expect(callsOf('a')).toEqual(['hold a1', 'hold a2', 'free a2', 'free a1', 'hold a1', 'hold a2', 'book a']);
  expect(new Set(requests.map(({ key }) => key)).size).toBe(requests.length);
});

test('completed children are undone in their place at any depth, and a retry makes their calls again', async () => {
  await register({ ...steps('inner', hold('one', 'b3')), idempotency_key: '${{ "b" }}', concurrency: { limit: 1 } });
  await register(steps('outer', hold('one', 'b2'), child('inner')));
  refused.add('book b');
  const run = await api.run(steps('b', hold('one', 'b1'), child('outer'), hold('two', 'b4'), book('b')));
  expect([run.status, run.compensation]).toEqual(['failed', { status: 'completed' }]);
  expect(callsOf('b').slice(4)).toEqual(['free b4', 'free b3', 'free b2', 'free b1']);
  expect(await api.ok('POST', '/runs', { workflow_id: 'inner' })).toMatchObject({
    duplicate: true,
    status: 'cancelled',
  });
  expect(await api.ok('GET', `/runs/${run.id}/test`)).toMatchObject({ problems: [] });
  refused.delete('book b');
  expect((await retried(run.id)).status).toBe('completed');
  expect(callsOf('b').slice(8)).toEqual(['hold b1', 'hold b2', 'hold b3', 'hold b4', 'book b']);
});

test("a workflow step's own compensation takes the place of its child's, and the key no longer gives that child", async () => {
  await register({ ...steps('keyed', hold('one', 'c1')), idempotency_key: '${{ "c" }}' });
  const compensate = { type: 'call', service: 'Shop', method: 'free', input: { item: 'c-all' } };
  const run = await api.run(steps('c', child('keyed', { compensate }), FAIL));
  expect([run.compensation, callsOf('c')]).toEqual([{ status: 'completed' }, ['hold c1', 'free c-all']]);
  await retried(run.id);
  expect(callsOf('c').slice(2)).toEqual(['hold c1', 'free c-all']);
});

test('a child that fails undoes itself before its step is tried again', async () => {
  await register(steps('fails', hold('one', 'i1'), FAIL));
  const run = await api.run(steps('i', child('fails', { retries: 1, retry_delay: 0 })));
  expect([run.compensation, callsOf('i')]).toEqual([
    { status: 'completed' },
    ['hold i1', 'free i1', 'hold i1', 'free i1'],
  ]);
});

test('a retry undoes a child that it only reused', async () => {
  await register(steps('kept', hold('one', 'j1')));
  const { id } = await api.run(steps('j', child('kept'), HALT));
  await api.ok('POST', `/runs/${id}/cancel`, { compensate: false });
  await ended(id);
  const again = await api.settled((await api.ok('POST', `/runs/${id}/retry`)).id);
  await api.ok('POST', `/runs/${again.id}/cancel`);
  expect([(await ended(again.id)).compensation, callsOf('j')]).toEqual([
    { status: 'completed' },
    ['hold j1', 'free j1'],
  ]);
});

test('a retry does not take the event that was about an undone call', async () => {
  const paid = { id: 'paid', type: 'event', name: 'held', key: '$held.id' };
  const { id } = await api.run(steps('k', { ...hold('one', 'k1'), output: 'held' }, paid, FAIL));
  const send = (data) => api.ok('POST', '/events', { name: 'held', key: 'k1', data });
  await send('old');
  await ended(id);
  const again = await api.settled((await api.ok('POST', `/runs/${id}/retry`)).id);
  expect(again.status).toBe('waiting');
  await send('new');
  expect((await ended(again.id)).steps[1].output).toBe('new');
});

test('a run that times out is undone, and holds its place in the queue until it is', async () => {
  await register({ ...steps('slow', hold('one', '$input.item'), HALT), timeout: 1, concurrency: { limit: 1 } });
  const launch = (item) => api.ok('POST', '/runs', { workflow_id: 'slow', input: { item } });
  refused.add('free l1');
  const [first, second] = [await launch('l1'), await launch('l2')];
  const item = await escalationOf(first.id);
  expect((await api.ok('GET', `/runs/${second.id}`)).status).toBe('queued');
  await api.answer(item, { resolution: 'result' });
  expect(await ended(first.id)).toMatchObject({ error: { code: 'timed_out' }, compensation: { status: 'completed' } });
  await ended(second.id);
});

test('a parent does not undo a run that it only joined', async () => {
  await register({ ...steps('shared', hold('one', 'd1')), idempotency_key: '${{ "d" }}' });
  await api.ok('POST', '/runs?wait=50', { workflow_id: 'shared' });
  const run = await api.run(steps('d', child('shared'), FAIL));
  expect([run.status, run.compensation, callsOf('d')]).toEqual(['failed', null, ['hold d1']]);
});

test('a retry does not reuse the result of a joined run that has been undone since', async () => {
  await register({ ...steps('lent', hold('one', 'r1')), idempotency_key: '${{ "r" }}' });
  const owner = await api.run(steps('owner', child('lent'), HALT));
  refused.add('book r');
  const joiner = await api.run(steps('joiner', child('lent'), book('r')));
  await api.ok('POST', `/runs/${owner.id}/cancel`);
  await ended(owner.id);
  refused.delete('book r');
  expect(await retried(joiner.id)).toMatchObject({ status: 'failed', error: { code: 'child_cancelled' } });
  await api.settled((await api.ok('POST', `/runs/${owner.id}/retry`)).id);
  expect((await retried(joiner.id)).status).toBe('completed');
  expect(callsOf('r')).toEqual(['hold r1', 'free r1', 'hold r1', 'book r']);
});

test('a cancelled parent waits for the person whom its child needs, and pooled undos are made', async () => {
  await register(steps('waits', hold('one', 'e2', 'Pooled'), HALT));
  refused.add('free e2');
  const { id } = await api.run(steps('e', hold('one', 'e1', 'Pooled'), child('waits')));
  await api.ok('POST', `/runs/${id}/cancel`);
  await escalationOf(id);
  await api.ok('POST', `/runs/${id}/cancel`);
  const item = await escalationOf(id);
  expect(await api.ok('GET', `/runs/${id}`)).toMatchObject({
    undoing: true,
    undo_reason: expect.stringMatching(/^It was cancelled by \w/),
    compensation: null,
  });
  refused.delete('free e2');
  expect((await api.answer(item, { resolution: 'retry' })).status).toBe(200);
  expect(await ended(id)).toMatchObject({ status: 'cancelled', compensation: { status: 'completed' } });
  expect(callsOf('e')).toEqual(['hold e1', 'hold e2', 'free e2', 'free e1']);
});

test('a cancel without compensation needs the approve scope, and reaches children', async () => {
  await register(steps('skips', hold('one', 'f2'), HALT));
  const { id } = await api.run(steps('f', hold('one', 'f1'), child('skips')));
  const cancel = (caller) => caller.send('POST', `/runs/${id}/cancel`, { compensate: false });
  expect((await cancel(await withKey(['run', 'read']))).status).toBe(403);
  expect((await cancel(api)).status).toBe(202);
  expect(await ended(id)).toMatchObject({ status: 'cancelled', compensation: null });
  expect(callsOf('f')).toEqual(['hold f1', 'hold f2']);
  expect(await api.ok('GET', `/runs/${id}/test`)).toMatchObject({ problems: [], cases: [{ compensate: false }] });
});

test('an undo run that is cancelled in its queue undoes its child once', async () => {
  const stay = { id: 'gate', type: 'halt' };
  await register({ ...steps('lane', hold('one', '$input.item'), stay), concurrency: { limit: 1 } });
  const { id } = await api.run(steps('n', child('lane', { input: { item: 'n1' } }), HALT));
  await api.answer((await api.items(id))[0], {});
  await eventually(async () => expect(await api.items(id)).toMatchObject([{ run_id: id }]));
  const holder = await api.ok('POST', '/runs?wait=50', { workflow_id: 'lane', input: { item: 'other' } });
  await api.ok('POST', `/runs/${id}/cancel`);
  const undo = await eventually(async () => {
    const [latest] = await api.ok('GET', '/runs?workflow_id=lane');
    expect(latest).toMatchObject({ status: 'queued', undo_of: expect.any(String) });
    return latest;
  });
  await api.ok('POST', `/runs/${undo.id}/cancel`);
  const item = await escalationOf(id);
  await api.ok('POST', `/runs/${holder.id}/cancel`);
  await api.answer(item, { resolution: 'retry' });
  expect([(await ended(id)).compensation, callsOf('n')]).toEqual([{ status: 'completed' }, ['hold n1', 'free n1']]);
});

test('belay runs cancel --no-compensate undoes nothing', async () => {
  const own = await Project.create({ services });
  onTestFinished(() => own.dispose());
  const { id } = await api.run(steps('p', hold('one', 'p1'), HALT));
  const { code } = await own.run(['runs', 'cancel', id, '--no-compensate'], {
    BELAY_URL: api.url,
    BELAY_API_KEY: ADMIN_KEY,
  });
  expect([code, (await ended(id)).compensation, callsOf('p')]).toEqual([0, null, ['hold p1']]);
});

test('the console shows what was undone, and takes the answer to a failed undo', async () => {
  refused.add('free g1');
  const { id } = await api.run(steps('g', hold('one', 'g1'), hold('two', 'g2'), FAIL));
  const page = await open(`/runs/${id}`);
  await page.getByRole('img', { name: 'Undone' }).waitFor();
  await page.getByRole('radio', { name: /Leave it as it is/ }).check();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByText('Not fully undone', { exact: true }).waitFor();
  expect((await ended(id)).compensation).toEqual({ status: 'failed' });
});

test('belay run shows the undoing of a graph', async () => {
  const own = await Project.create({ services });
  onTestFinished(() => own.dispose());
  refused.add('book h');
  const compensate = { tool: 'free', params: { item: '${result.id}' } };
  const nodes = [
    { id: 'one', mcp_server: 'Shop', tool: 'hold', params: { item: 'h1' }, compensate },
    { id: 'book', mcp_server: 'Shop', tool: 'book', params: { item: 'h' } },
  ];
  await own.write('h.yaml', { name: 'h', nodes, edges: [{ source: 'one', target: 'book' }] });
  const { code, stderr } = await own.run(['run', 'h.yaml']);
  expect([code, callsOf('h')]).toEqual([1, ['hold h1', 'free h1']]);
  expect(stderr).toMatch(/one is undone[^]*Its compensations were made/);
});

test('Ctrl-C in belay run waits for the undoing', async () => {
  const own = await Project.create({ services });
  onTestFinished(() => own.dispose());
  await own.write('m.yaml', steps('m', hold('one', 'm1'), { id: 'nap', type: 'sleep', duration: '1 hour' }));
  const command = own.spawn(['run', 'm.yaml']);
  await eventually(() => expect(command.stderr).toContain('nap'));
  expect((await command.stop('SIGINT')).stderr).toContain('was cancelled. Its compensations were made.');
  expect(callsOf('m')).toEqual(['hold m1', 'free m1']);
});

test("the console's cancel dialog can skip the compensations, and says so", async () => {
  const { id } = await api.run(steps('skipped', hold('one', 'skip1'), HALT));
  const page = await open(`/runs/${id}`);
  await page.getByRole('button', { name: 'Cancel', exact: true }).click();
  await page.getByLabel('Skip the compensations').check();
  await page.getByText('What the run has done stays in place').waitFor();
  await page.getByRole('button', { name: 'Cancel without undoing' }).click();
  expect([(await ended(id)).status, callsOf('skip')]).toEqual(['cancelled', ['hold skip1']]);
});

test('"runs show" and the console say that a run is being undone, and --no-compensate stops that', async () => {
  refused.add('free stop2');
  const { id } = await api.run(steps('stopped', hold('one', 'stop1'), hold('two', 'stop2'), FAIL));
  const page = await open(`/runs/${id}`);
  await page.getByText('Its steps are being undone').waitFor();
  const belay = (...words) => project.run(['runs', ...words]);
  expect((await belay('show', id)).stdout).toContain('Compensation: under way. It failed at ');
  await page.getByText('Why it is being undone').waitFor();
  await page.getByRole('heading', { name: /could not be undone(?!.*\(fail\))/ }).waitFor();
  await belay('cancel', id, '--no-compensate');
  expect([(await ended(id)).compensation, callsOf('stop')]).toEqual([
    { status: 'failed' },
    ['hold stop1', 'hold stop2'],
  ]);
});

test('cancel_case undoes a case unless it is told not to, and the metrics count that', async () => {
  const count = async () =>
    Number(/compensations_total\{status="completed"\} (\d+)/.exec(await api.ok('GET', '/metrics'))?.[1] ?? 0);
  const before = await count();
  for (const [item, compensate] of [
    ['q1', false],
    ['q2', undefined],
  ]) {
    const { id: caseId } = await api.run(steps('q', hold('one', item), HALT));
    const params = { name: 'cancel_case', arguments: { caseId, compensate } };
    const accept = 'application/json, text/event-stream';
    await api.ok('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, { accept });
    await ended(caseId);
  }
  expect(callsOf('q')).toEqual(['hold q1', 'hold q2', 'free q2']);
  await eventually(async () => expect(await count()).toBe(before + 1));
});
