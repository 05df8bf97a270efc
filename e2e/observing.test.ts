import { ADMIN_KEY, startTraceCollector } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { startService } from './compose-cluster.ts';
import { apiAt, chain, eventually, mcp, node, openProject, steps } from './stack.ts';

const TOKEN = 'the-token-of-a-tool-server';
const PRIVATE = 'what a customer wrote';
const collector = await startTraceCollector();
const { project, ledger, database, dispose } = await openProject({
  redis: true,
  settings: (server) => {
    const withToken = { ...server, env: { TOKEN: '${LEDGER_TOKEN}' } };
    return { mcp_servers: { ledger: withToken, far: { ...withToken, pool: 'eu' } } };
  },
  env: {
    LEDGER_TOKEN: TOKEN,
    BELAY_LOG_LEVEL: 'trace',
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '50',
  },
});
afterAll(() => dispose().then(() => collector.close()));
const start = (command, env?) => startService(project, { command: command.split(' '), environment: {} }, env);
const [gateway, scheduler, worker, european] = await Promise.all(
  ['gateway', 'scheduler', 'worker', 'worker --pool eu'].map((command) => start(command)),
);
const { api } = gateway;
const far = (...given: Parameters<typeof node>) => ({ ...node(...given), mcp_server: 'far' });
const traceparentOf = ({ traceId, spanId }) => `00-${traceId}-${spanId}-01`;

/** The names of the spans from the top of the trace down to the call that the tool got with this label. */
function lineage(label) {
  const names = [];
  let span = collector.spans.find((each) => traceparentOf(each) === ledger.calls(label).at(-1).traceparent);
  while (span) {
    const { name, traceId, parentSpanId } = span;
    names.unshift(name);
    span = collector.spans.find((each) => each.traceId === traceId && each.spanId === parentSpanId);
  }
  return names;
}

test("one trace leads from the caller's span through the queue to a tool, a pooled tool and a child's tool", async () => {
  const caller = { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16) };
  await api.ok('POST', '/workflows', steps('child', mcp('below', 'read')));
  const workflow = steps('traced', mcp('direct', 'read'), mcp('pooled', 'read', {}, { server: 'far' }), {
    id: 'child',
    type: 'workflow',
    workflow_id: 'child',
  });
  const run = await api.ok('POST', '/runs?wait=30', { workflow }, { traceparent: traceparentOf(caller) });

  const top = ['POST /runs', 'run traced'];
  await eventually(() =>
    expect(['direct', 'pooled', 'below'].map(lineage)).toEqual([
      [...top, 'tools/call read'],
      [...top, 'tools/call read'],
      [...top, 'workflow child', 'run child', 'tools/call read'],
    ]),
  );
  const named = (name) => collector.spans.find((span) => span.traceId === caller.traceId && span.name === name);
  expect(named('POST /runs').parentSpanId).toBe(caller.spanId);
  expect(
    collector.spans.find((span) => traceparentOf(span) === ledger.calls('pooled')[0].traceparent).attributes,
  ).toMatchObject({ 'belay.run.id': run.id, 'belay.step.id': 'pooled', 'belay.server': 'far' });
  expect(european.logs()).toContainEqual(
    expect.objectContaining({ run_id: run.id, step_id: 'pooled', trace_id: caller.traceId, outcome: 'result' }),
  );
});

test('a traceparent that is not valid starts a new trace, and one that is not sampled is only passed on', async () => {
  const unsampled = 'c'.repeat(32);
  for (const [label, traceparent] of [
    ['unsampled', `00-${unsampled}-${'d'.repeat(16)}-00`],
    ['garbled', 'not a trace'],
  ])
    await api.ok('POST', '/runs?wait=30', { workflow: chain(node(label, 'read')) }, { traceparent });
  await eventually(() => expect(lineage('garbled')).toEqual(['POST /runs', 'run chain', 'tools/call read']));
  expect(ledger.calls('unsampled')[0].traceparent).toMatch(new RegExp(`^00-${unsampled}-\\w{16}-00$`));
  expect(collector.spans.filter(({ traceId }) => traceId === unsampled)).toEqual([]);
});

test('logs name the run and the step, and no log, span or metric holds a secret or a value', async () => {
  const { key } = await api.ok('POST', '/keys', { name: 'customer', scopes: ['run', 'read', 'write'] });
  const leaky = chain(node('show', 'environment'), node('boom', 'decline', { value: '${params.text}' }));
  const run = await apiAt(api.url, key).run(leaky, { text: PRIVATE });
  expect(run.error.message).toContain(PRIVATE);
  await api.send('GET', `/runs/${TOKEN}?key=${key}`);

  const ids = { run_id: run.id, namespace: 'default', workflow_id: 'chain' };
  await eventually(() =>
    expect(worker.logs().filter(({ run_id, call }) => run_id === run.id && !call)).toMatchObject([
      { ...ids, level: 'debug', msg: 'A step ended', step_id: 'show' },
      { ...ids, level: 'warn', msg: 'A step failed', step_id: 'boom', code: run.error.code },
      { ...ids, level: 'warn', msg: 'A run failed' },
    ]),
  );
  await eventually(() => expect(lineage('boom')).toEqual(['POST /runs', 'run chain', 'tools/call decline']));
  await eventually(() => expect(collector.spans.map(({ name }) => name)).toContain('GET /runs/:id'));
  expect(collector.spans.find(({ name }) => name === 'tools/call decline').status.code).toBe(2);
  const told = collector.exports.map(({ body }) => body.toString());
  for (const app of [gateway, scheduler, worker, european])
    told.push(JSON.stringify(app.logs()), await app.api.ok('GET', '/metrics'));
  for (const secret of [TOKEN, PRIVATE, key, ADMIN_KEY, new URL(database.url).password])
    expect(told.filter((text) => text.includes(secret))).toEqual([]);
});

test('metrics are named belay_, and even a worker or a scheduler shows them only to a reader of the default namespace', async () => {
  const keyFor = async (scopes, namespace?) => (await api.ok('POST', '/keys', { name: 'k', scopes, namespace })).key;
  const keys = ['', 'not-a-key', await keyFor(['run']), await keyFor(['admin'], 'other'), await keyFor(['read'])];
  for (const { url } of [gateway, scheduler, worker]) {
    const replies = await Promise.all(keys.map((key) => apiAt(url, key).send('GET', '/metrics')));
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 403, 403, 200]);
    const { headers, text } = replies.at(-1);
    expect(headers.get('content-type')).toContain('text/plain; version=0.0.4');
    expect(text.split('\n').filter((line) => !/^((# (HELP|TYPE) )?belay_|$)/.test(line))).toEqual([]);
  }
});

test("metrics count a worker's steps, how long their calls took, and the open work items", async () => {
  const before = await worker.metrics();
  const gated = node('pay', 'effect', {}, { requires_approval: true });
  const run = await api.run(chain(node('slow', 'read', { delay_ms: 120 }), gated));
  expect(await gateway.metrics()).toMatchObject({ 'open_work_items{kind="approval"}': 1 });
  await api.answer((await api.items(run.id))[0], { approved: true });

  await eventually(async () => {
    const after = await worker.metrics();
    const rise = (series) => after[series] - before[series];
    expect(rise('runs_ended_total{status="completed"}')).toBe(1);
    expect(rise('steps_ended_total{status="completed"}')).toBe(2);
    expect(rise('step_duration_seconds_count{kind="tool",target="ledger"}')).toBe(2);
    expect(rise('step_duration_seconds_sum{kind="tool",target="ledger"}')).toBeGreaterThan(0.1);
    expect(after['open_work_items{kind="approval"}']).toBe(0);
  });
});

test("a call that waits for its pool is in that pool's queue until it is withdrawn", async () => {
  const depth = async () => (await gateway.metrics())['pool_queue_depth{pool="eu"}'];
  await european.process.stop();
  const { id } = await api.launch(chain(far('unserved', 'read')));
  await eventually(async () => expect(await depth()).toBe(1));
  await api.ok('POST', `/runs/${id}/cancel`);
  await eventually(async () => expect([(await api.settled(id)).status, await depth()]).toEqual(['cancelled', 0]));
});

test("a dead worker shows as a recovery and a queue, and its run's trace goes on in the next worker", async () => {
  const { id } = await api.launch(chain(node('held', 'read', { hold: 'gate' })));
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));
  await eventually(async () => expect(await scheduler.metrics()).toMatchObject({ queue_depth: 0, runs_leased: 1 }));
  const recoveries_total = (await scheduler.metrics()).recoveries_total + 1;

  await worker.process.stop('SIGKILL');
  await api.launch(chain(node('queued', 'read')));
  await eventually(async () =>
    expect(await scheduler.metrics()).toMatchObject({ recoveries_total, queue_depth: 2, runs_leased: 0 }),
  );
  expect((await scheduler.metrics()).queue_wait_seconds).toBeGreaterThan(0);
  expect(scheduler.logs()).toContainEqual(expect.objectContaining({ level: 'warn', run_id: id }));

  // In the default encoding, and with no export due before it stops.
  const next = await start('worker', { OTEL_EXPORTER_OTLP_PROTOCOL: undefined, OTEL_BSP_SCHEDULE_DELAY: '600000' });
  ledger.release('gate');
  expect((await api.settled(id)).status).toBe('completed');
  await next.process.stop();
  const [first, second] = ledger.calls('held').map(({ traceparent }) => traceparent.split('-'));
  expect(second[1]).toBe(first[1]);
  const sent = collector.exports.filter(({ type }) => type === 'application/x-protobuf');
  expect(sent.some(({ body }) => body.includes(Buffer.from(second[2], 'hex')))).toBe(true);
});

test('a collector that is down costs a warning, and no request', async () => {
  collector.close();
  const alone = await start('gateway', { OTEL_EXPORTER_OTLP_TIMEOUT: '200' });
  await alone.api.ok('GET', '/runs');
  await alone.process.printed(/Spans could not be exported/);
  expect(await alone.readiness()).toMatchObject({ code: 200 });
});
