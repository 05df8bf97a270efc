import { describe, expect, it } from 'vitest';
import { open, until } from '../../test/harness.ts';
import { DONE, scriptedServer } from '../../test/scripted-server.ts';

const done = { kind: 'result', value: 'done' };
const QUESTION = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };
const never = () => new Promise(() => {});
/** Answers with each script in turn, and then goes on with the last. */
function inTurn(...scripts) {
  return (...given) => (scripts.length > 1 ? scripts.shift() : scripts[0])(...given);
}
const lost = (_, { fail }) => fail(502);
const notFound = (_, { id, send }) => send({ id, error: { code: -32_602, message: 'Task not found' } });

describe('a task of 2025-11-25', () => {
  const start = (scripts) =>
    scriptedServer(
      {
        'tools/list': () => ({ tools: [{ name: 'work', execution: { taskSupport: 'required' } }] }),
        'tools/call': ({ task }) =>
          task ? { task: { taskId: 't', status: 'working', ttl: null } } : { isError: true },
        'tasks/get': () => ({ status: 'completed' }),
        'tasks/result': () => DONE,
        'tasks/cancel': () => ({}),
        ...scripts,
      },
      { over: 'events' },
    );

  it('reports progress, asks its question, and outlasts a lost request without a second call', async () => {
    const server = await start({
      'tasks/result': inTurn(lost, async (_, { send, ask }) => {
        const { progressToken } = server.heard.find(({ method }) => method === 'tools/call').params._meta;
        send({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
        return { structuredContent: (await ask(QUESTION)).content };
      }),
    });
    const seen = [];
    const live = { onProgress: (progress) => seen.push(progress), ask: async () => ({ name: 'Ann' }) };
    expect(await open(server.transport).call('work', {}, live)).toEqual({ kind: 'result', value: { name: 'Ann' } });
    expect([seen, server.count('tools/call')]).toEqual([[{ progress: 1 }], 1]);
  });

  const broken = (_, { id, send }) => send({ id, error: { code: -32_603, message: 'Broke' } });
  it.each([
    ['failed with a result', { 'tasks/get': () => ({ status: 'failed' }) }, { kind: 'error', message: 'done' }],
    [
      'failed with an error',
      { 'tasks/get': () => ({ status: 'failed' }), 'tasks/result': broken },
      { kind: 'interrupted', message: expect.stringContaining('Broke') },
    ],
    [
      'been cancelled',
      { 'tasks/get': () => ({ status: 'cancelled' }), 'tasks/result': broken },
      { kind: 'interrupted' },
    ],
    ['been forgotten', { 'tasks/get': notFound, 'tasks/result': notFound }, { kind: 'interrupted' }],
    ['been dropped once its result was read', { 'tasks/get': notFound }, done],
  ])('that has %s ends the call', async (_, scripts, outcome) => {
    expect(await open((await start(scripts)).transport).call('work')).toMatchObject(outcome);
  });

  it('is told to stop at a timeout and at a cancel', async () => {
    const server = await start({ 'tasks/result': never });
    const peer = open(server.transport);
    const stop = new AbortController();
    const stopped = peer.call('work', {}, { signal: stop.signal });
    await until(() => server.count('tasks/result'));
    stop.abort();
    expect([(await stopped).kind, server.count('tasks/cancel')]).toEqual(['interrupted', 1]);
    expect([(await peer.call('work', {}, { timeoutMs: 1500 })).kind, server.count('tasks/cancel')]).toEqual([
      'timed_out',
      2,
    ]);
  });
});

describe('a task of 2026-07-28', () => {
  const TASKS = 'io.modelcontextprotocol/tasks';
  const missing = (requiredCapabilities) => ({ code: -32_021, message: 'Missing', data: { requiredCapabilities } });
  const start = (scripts) =>
    scriptedServer(
      {
        'tools/call': ({ _meta }, { fail }) =>
          _meta['io.modelcontextprotocol/clientCapabilities'].extensions?.[TASKS]
            ? { resultType: 'task', taskId: 't', status: 'working' }
            : fail(400, missing({ extensions: { [TASKS]: {} } })),
        'tasks/update': () => ({}),
        'tasks/cancel': () => ({}),
        ...scripts,
      },
      { modern: true },
    );
  const asking = () => ({
    status: 'input_required',
    inputRequests: { who: { method: 'elicitation/create', params: QUESTION } },
  });
  const completed = () => ({ status: 'completed', result: DONE, error: null });

  it('is left to the engine, so that any worker can poll it and answer it', async () => {
    const server = await start({ 'tasks/get': inTurn(lost, asking, asking, completed) });
    const kinds = [];
    let resume;
    for (const answer of [null, null, null, { name: 'Ann' }, null, null]) {
      const outcome = await open(server.transport).call('work', {}, { resume: resume && { ...resume, answer } });
      kinds.push(outcome.kind);
      if (outcome.state) resume = { state: outcome.state };
    }
    expect(kinds).toEqual(['pending', 'interrupted', 'question', 'pending', 'pending', 'result']);
    const { params } = server.heard.find(({ method }) => method === 'tasks/update');
    expect(params.inputResponses).toEqual({ who: { action: 'accept', content: { name: 'Ann' } } });
    expect(server.count('tools/call')).toBe(2);
  });

  const resume = { state: { taskId: 't', since: 0, answered: [] }, answer: null };
  it.each([
    [
      () => ({ status: 'failed', error: { code: -32_603, message: 'Broke' } }),
      { kind: 'refused', code: 'task_failed', uncertain: true },
    ],
    [() => ({ status: 'cancelled' }), { code: 'task_cancelled', uncertain: true }],
    [() => ({ status: 'completed', result: null }), { code: 'task_lost', uncertain: true }],
    [notFound, { code: 'task_lost', uncertain: true }],
    [() => ({ status: 'working' }), { code: 'timed_out', uncertain: true }],
    [inTurn(() => ({ status: 'working' }), completed), done],
  ])('ends its call when a poll after its time finds it so (%#)', async (get, outcome) => {
    const server = await start({ 'tasks/get': get });
    expect(await open(server.transport).call('work', {}, { resume })).toMatchObject(outcome);
    expect(server.count('tools/call')).toBe(0);
  });

  it("is followed within the call on a run's own connection, and told to stop with it", async () => {
    const server = await start({ 'tasks/get': inTurn(lost, asking, completed, asking) });
    const peer = open(server.transport, { perRun: true });
    expect(await peer.call('work', {}, { ask: async () => ({ name: 'Ann' }) })).toEqual(done);
    const stop = new AbortController();
    const ask = () => new Promise(() => stop.abort());
    expect(await peer.call('work', {}, { ask, signal: stop.signal })).toMatchObject({ kind: 'interrupted' });
    expect(server.count('tasks/cancel')).toBe(1);
  });

  it('is not offered to a server that lacks some other capability', async () => {
    const server = await start({ 'tools/call': (_, { fail }) => fail(400, missing({ sampling: {} })) });
    expect(await open(server.transport).call('work')).toMatchObject({ kind: 'error', code: 'tool_error' });
    expect(server.count('tools/call')).toBe(1);
  });
});
