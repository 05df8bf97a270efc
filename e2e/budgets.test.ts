import { startModelMock, startTraceCollector } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, mcp, query, stackForFile, startEmbedded, steps } from './stack.ts';

const [model, collector] = await Promise.all([startModelMock(), startTraceCollector()]);
afterAll(() => model.close().then(() => collector.close()));
// A turn of the mock is 10 tokens in and 5 out, so it costs 0.1 on the small model and 0.2 on the large.
const info = {
  'mock/small': { price: { input: 5000, output: 10_000 } },
  'mock/narrow': { context_window: 3000, price: { input: 5000, output: 10_000 } },
  'mock/large': { price: { input: 10_000, output: 20_000 } },
};
const { api, ledger, project, database, server } = await stackForFile({
  settings: { models: { ...model.settings, info } },
  env: {
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '50',
  },
});

const ask = (id = 'ask', more = {}) => ({ id, type: 'agent', agent_id: 'clerk', prompt: 'A private prompt', ...more });
const child = (id, workflow, more = {}) => ({ id, type: 'workflow', workflow_id: workflow, ...more });
const desk = (id, budget, list = [ask()], clerk = {}) => ({
  ...steps(id, ...list),
  budget,
  agents: { clerk: { tools: ['ledger.read'], max_turns: 50, ...clerk } },
});
const READ = { toolCalls: [{ name: 'ledger__read', arguments: { label: 'read' } }] };
const answerAtTurn = (last) => model.script(({ turn }) => (turn < last ? READ : 'Done.'));
const EXCEEDED = { status: 'failed', error: { code: 'budget_exceeded' } };

await api.ok('POST', '/workflows', desk('free'));
await api.ok('POST', '/workflows', steps('middle', child('down', 'free')));

test('turns, steps and runs have an exact cost, children included, and a part is never shown as the whole', async () => {
  answerAtTurn(2);
  const run = await api.run(desk('costs', undefined, [ask(), child('down', 'middle')], { model: 'mock/large' }));
  const costs = Object.fromEntries(run.steps.map(({ path, usage }) => [path, usage?.cost]));
  expect(costs).toMatchObject({ ask: 0.4, 'ask/turn': 0.2, down: 0.2 });
  expect([run.usage, run.budget]).toEqual([{ input_tokens: 40, output_tokens: 20, cost: 0.6 }, undefined]);
  const sum = "SELECT sum((usage::json->>'cost')::numeric)::text AS cost FROM runs WHERE workflow_id = 'costs'";
  expect(await query(database, sum)).toEqual([{ cost: '0.6' }]);
  expect(await query(database, 'SELECT FROM budget_charges')).toEqual([]);

  const mixed = await api.run(desk('mixed', undefined, [ask(), child('down', 'free')], { model: 'mock/unpriced' }));
  expect(mixed.usage).toEqual({ input_tokens: 40, output_tokens: 20 });
  const { text } = await api.send('GET', '/metrics');
  expect(text).toContain('belay_model_cost_total{model="mock/large"} 0.4');
  expect(text).toContain('belay_tokens_by_model_total{model="other",direction="input"} 20');
});

test('a spent budget fails the run past retries and on_error, and its compensations still run', async () => {
  answerAtTurn(99);
  const undo = { server: 'agent', tool: 'think', arguments: { prompt: 'Apologise' } };
  const list = [
    mcp('book', 'effect', {}, { compensate: undo }),
    ask('ask', { retries: 3, on_error: 'after' }),
    mcp('after', 'effect'),
  ];
  model.script(({ prompt }) => (prompt === 'Apologise' ? 'Sorry.' : READ));
  const run = await api.run(desk('spent', { cost: 0.25 }, list));
  expect(run).toMatchObject({ ...EXCEEDED, compensation: { status: 'completed' }, usage: { cost: 0.4 } });
  expect(run.error).toEqual({ code: 'budget_exceeded', step: 'ask', message: expect.stringMatching(/0\.3.*0\.25/) });
  expect(run.budget).toEqual({ cost: 0.25, spent: { cost: 0.4, tokens: 60 } });
  expect(run.steps.find(({ path }) => path === 'ask')).toMatchObject({ status: 'failed', usage: { cost: 0.3 } });
  expect([model.requests.length, ledger.calls('after')]).toEqual([4, []]);
});

test('a retry has the whole budget again, and pays nothing for the turns that it reuses', async () => {
  answerAtTurn(4);
  const run = await api.run(desk('again', { tokens: 30 }));
  expect(run).toMatchObject({ ...EXCEEDED, budget: { tokens: 30, spent: { tokens: 30 } } });
  const retry = await api.settled((await api.ok('POST', `/runs/${run.id}/retry`, {})).id);
  expect(retry).toMatchObject({ status: 'completed', budget: { spent: { tokens: 30 } } });
  expect(model.requests.map(({ turn }) => turn)).toEqual([1, 2, 3, 4]);
});

test('runs at any depth share a budget, and overshoot it by no more than the turns under way', async () => {
  const together = Promise.withResolvers();
  model.script(async () => {
    if (model.requests.length === 4) together.resolve();
    await together.promise;
    return READ;
  });
  const fan = { id: 'fan', type: 'loop', over: [1, 2, 3, 4], concurrency: 4, do: [child('down', 'middle')] };
  const run = await api.run({
    ...steps('fan', { ...fan, on_error: 'after' }, mcp('after', 'effect')),
    budget: { cost: 0.1 },
  });
  expect(run).toMatchObject(EXCEEDED);
  expect([model.requests.length, ledger.calls('after')]).toEqual([4, []]);
});

test("a child's own budget adds a limit, which its parent may handle, and lifts none", async () => {
  await api.ok('POST', '/workflows', desk('thrifty', { tokens: 15 }));
  await api.ok('POST', '/workflows', desk('lavish', { tokens: 9000 }));
  const parent = (workflow) => ({
    ...steps('parent', child('down', workflow, { retries: 2, on_error: 'end' }), {
      id: 'end',
      type: 'end',
      result: '$_last_error.class',
    }),
    budget: { tokens: 45 },
  });
  answerAtTurn(99);
  expect(await api.run(parent('thrifty'))).toMatchObject({
    output: 'budget_exceeded',
    budget: { spent: { tokens: 15 } },
  });
  answerAtTurn(99);
  expect([await api.run(parent('lavish')), model.requests.length]).toMatchObject([EXCEEDED, 3]);
});

test('a server that reports no usage is held to the budget by estimates', async () => {
  model.script(() => ({ ...READ, text: 'x'.repeat(4000), usage: { input: 0, output: 0 } }));
  expect(await api.run(desk('silent', { tokens: 2500 }))).toMatchObject(EXCEEDED);
  expect(model.requests).toHaveLength(2);
});

test("a graph's and a guide's budgets hold too", async () => {
  model.script(() => 'Thought.');
  const nodes = ['a', 'b'].map((id) => ({
    id,
    type: 'mcp_call',
    mcp_server: 'agent',
    tool: 'think',
    params: { prompt: id },
  }));
  const graph = { name: 'G', nodes, edges: [{ source: 'a', target: 'b' }] };
  const think = (name) => ({ name, tool: 'agent-think', with: { prompt: 'Why?' } });
  const guide = { name: 'Guide', jobs: { main: { steps: [think('a'), think('b')] } } };
  for (const document of [graph, guide])
    expect(await api.run({ ...document, budget: { cost: 0.1 } })).toMatchObject({ ...EXCEEDED, usage: { cost: 0.1 } });
});

test('a budget of cost is refused before the run if any model beneath it has no price', async () => {
  answerAtTurn(1);
  const listed = desk('listed', { cost: 1 }, [ask()], { model: ['mock/small', 'mock/unpriced'] });
  await api.ok('POST', '/workflows', desk('cheap', undefined, [ask()], { model: 'mock/unpriced' }));
  for (const workflow of [listed, { ...steps('above', child('down', 'cheap')), budget: { cost: 1 } }]) {
    const { status, text } = await api.send('POST', '/runs', { workflow });
    expect([status, text]).toEqual([422, expect.stringMatching(/mock\/unpriced.*models\.info/)]);
  }
  expect(model.requests).toEqual([]);
  expect((await api.run({ ...listed, budget: { tokens: 100 } })).status).toBe('completed');
  await project.write('listed.json', listed);
  const checked = await project.run(['validate', 'listed.json']);
  expect([checked.code, checked.stderr]).toEqual([
    2,
    expect.stringMatching(/listed\.json:\d+.*mock\/unpriced.*models\.info/),
  ]);
});

test("a budget covers sub-agents and the workflows that they run, and their models' prices are checked first", async () => {
  const team = (budget, helper) => ({
    ...desk('team', budget, [ask('ask', { on_error: 'after' }), mcp('after', 'effect')]),
    agents: { clerk: { instructions: 'lead', tools: ['agent:helper'] }, helper: { instructions: 'helper', ...helper } },
  });
  const calls = {
    lead: { name: 'ask_helper', arguments: { message: 'Go' } },
    helper: { name: 'run_free', arguments: {} },
  };
  for (const [cost, turns] of [
    [0.1, 1],
    [0.35, 4],
  ]) {
    model.script(({ instructions }) => (calls[instructions] ? { toolCalls: [calls[instructions]] } : READ));
    const run = await api.run(team({ cost }, { tools: ['workflow:free'] }));
    expect(run).toMatchObject({ ...EXCEEDED, usage: { cost: turns / 10 }, budget: { spent: { cost: turns / 10 } } });
    expect([model.requests.length, ledger.calls('after')]).toEqual([turns, []]);
  }
  for (const helper of [{ model: 'mock/unpriced' }, { tools: ['workflow:cheap'] }]) {
    const { status, text } = await api.send('POST', '/runs', { workflow: team({ cost: 1 }, helper) });
    expect([status, text]).toEqual([422, expect.stringContaining('mock/unpriced')]);
  }
});

test('a summary is charged to the budget, and is not asked for once that is spent', async () => {
  const talk = { ...READ, text: 'Many words. '.repeat(300) };
  const isSummary = ({ instructions }) => instructions?.startsWith('Summarise');
  const run = (tokens) => {
    model.script((request) => (isSummary(request) ? 'So far.' : talk));
    return api.run(desk('long', { tokens }, [ask()], { model: 'mock/narrow' }));
  };
  expect(await run(150)).toMatchObject({ ...EXCEEDED, usage: { cost: 1 }, budget: { spent: { tokens: 150 } } });
  const first = model.requests.findIndex(isSummary);
  expect([model.requests.length, first > 0]).toEqual([10, true]);
  const stopped = await run(15 * first);
  expect([stopped.error.code, model.requests.length]).toEqual(['budget_exceeded', first]);
});

test('the commands show cost and budget', async () => {
  answerAtTurn(3);
  await project.write('shown.json', desk('shown', { cost: 2.5, tokens: 1000 }));
  const belay = (...words) => project.run(words, { BELAY_URL: api.url });
  const lines = 'Cost: 0.30\nBudget: 0.30 of 2.50 spent, 45 of 1,000 tokens used';
  const { stderr } = await belay('run', 'shown.json');
  expect(stderr).toContain(lines);
  const [shown, list] = await Promise.all([
    belay('runs', 'show', /Run (\S+) completed/.exec(stderr)[1]),
    belay('runs', 'list', '--workflow', 'shown'),
  ]);
  expect([shown.stdout, list.stdout]).toEqual([
    expect.stringContaining(lines),
    expect.stringMatching(/COST\n.* 0\.30/),
  ]);
});

test("spans follow OpenTelemetry's conventions for models and MCP, and hold nothing that was said", async () => {
  answerAtTurn(2);
  const { id } = await api.run(desk('traced'));
  const _meta = { traceparent: `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01` };
  const call = {
    jsonrpc: '2.0',
    id: 7,
    method: 'tools/call',
    params: { name: 'list_specifications', arguments: {}, _meta },
  };
  await api.send('POST', '/mcp', call, { accept: 'application/json, text/event-stream' });
  const wrong = {
    ...call,
    params: { name: 'get_case_state', arguments: { case_id: id.replace(/^.{8}/, '0'.repeat(8)) } },
  };
  await api.send('POST', '/mcp', wrong, { accept: 'application/json, text/event-stream' });
  const threaded = await api.run(desk('threaded', undefined, [ask('ask', { thread: 'talk' })]));
  const threads = await api.ok('GET', '/threads');
  await eventually(() => {
    const errorOf = (tool) =>
      collector.spans.find(({ name }) => name === `tools/call ${tool}`)?.attributes['error.type'];
    expect(['get_case_state', 'list_specifications'].map(errorOf)).toEqual(['tool_error', undefined]);
    const turn = collector.spans.find(({ attributes }) => attributes['belay.run.id'] === threaded.id);
    expect(turn?.attributes['gen_ai.conversation.id']).toBe(threads[0].id);
    const spans = collector.spans.filter(({ attributes }) => attributes['belay.run.id'] === id);
    expect(spans.map(({ name }) => name)).toEqual(['chat small', 'tools/call read', 'chat small', 'run traced']);
    expect(spans[0].attributes).toMatchObject({
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'mock',
      'gen_ai.request.model': 'small',
      'gen_ai.agent.name': 'clerk',
      'gen_ai.conversation.id': `${id}/ask`,
      'gen_ai.usage.input_tokens': 10,
      'gen_ai.usage.output_tokens': 5,
      'gen_ai.response.finish_reasons': { values: [{ stringValue: 'tool_calls' }] },
    });
    expect(spans[1].attributes).toMatchObject({
      'mcp.method.name': 'tools/call',
      'gen_ai.tool.name': 'read',
      'network.transport': 'pipe',
    });
    expect(collector.spans.find(({ name }) => name === 'tools/call list_specifications')).toMatchObject({
      parentSpanId: 'b'.repeat(16),
      attributes: { 'mcp.method.name': 'tools/call', 'jsonrpc.request.id': '7', 'http.route': '/mcp' },
    });
  });
  expect(JSON.stringify(collector.spans)).not.toMatch(new RegExp(`private prompt|Done\\.|${model.key}`));
});

test('after kill -9 in a turn, each finished turn has been charged once, and the budget still holds', async () => {
  model.script(({ turn }) => (turn === 3 && model.requests.length === 3 ? new Promise(() => {}) : READ));
  const { id } = await api.launch(desk('crashed', { cost: 0.4 }));
  await eventually(() => expect(model.requests).toHaveLength(3));
  await server.process.stop('SIGKILL');
  const run = await (await startEmbedded(project)).api.settled(id);
  expect(run).toMatchObject({ ...EXCEEDED, usage: { cost: 0.4 }, budget: { spent: { cost: 0.4, tokens: 60 } } });
  expect(model.requests.map(({ turn }) => turn)).toEqual([1, 2, 3, 3, 4]);
});
