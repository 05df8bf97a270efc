import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { bareServer, open } from '../../test/harness.ts';
import { DONE, scriptedServer, TOOLS } from '../../test/scripted-server.ts';

const done = { kind: 'result', value: 'done' };

const OPTIONAL = new Set(
  `_meta error result.content.0.annotations capabilities tools listChanged logging experimental serverInfo title icons sizes
  version instructions resultType isError structuredContent description annotations readOnlyHint execution outputSchema
  inputSchema required nextCursor ttlMs total mode`.split(/\s+/),
);

/** Keeps, removes or nulls each optional field, as the seed has it. Seed 0 nulls every one. */
function oddly(seed) {
  let state = seed;
  const choose = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state % 3;
  };
  const change = (value) => {
    if (Array.isArray(value)) return value.map(change);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, field]) => {
      const isOptional = OPTIONAL.has(key) && !(key === 'tools' && Array.isArray(field));
      return [key, isOptional ? [null, undefined, change(field)][choose()] : change(field)];
    });
    return Object.fromEntries(entries);
  };
  return ({ id, error, result, params, ...rest }) => ({
    ...rest,
    id: typeof id === 'number' && choose() === 0 ? String(id) : (id ?? null),
    error: error ? { ...error, data: null } : null,
    result: result ? change({ _meta: { a: null }, ...result }) : null,
    params: params ? change({ _meta: {}, ...params }) : null,
  });
}

describe.each([
  ['json', false],
  ['json', true],
  ['events', false],
  ['sse', false],
])('over %s, stateless: %s', (over, modern) => {
  it.each([0, 1, 2, 3, 4, 5, 6, 7])('any optional field may be null or missing (seed %i)', async (seed) => {
    const tool = { name: 'work', title: 'Work', description: '', annotations: { readOnlyHint: true }, execution: {} };
    const field = { type: 'string', title: 'Name', description: 'Who' };
    const server = await scriptedServer(
      {
        'tools/list': () => ({ tools: [{ ...tool, inputSchema: { type: 'object', required: [] } }], ttlMs: 0 }),
        async 'tools/call'({ _meta: { progressToken } }, { send, ask }) {
          if (over === 'json') return { content: [{ type: 'text', text: 'Ann', annotations: {} }], isError: false };
          send({ method: 'notifications/progress', params: { progressToken, progress: 1, total: 2 } });
          const { content } = await ask({
            mode: 'form',
            message: 'Who?',
            requestedSchema: { properties: { name: field }, required: [] },
          });
          return { content: [null, { type: 'text', text: content.name }], isError: false };
        },
      },
      { over, modern, rewrite: oddly(seed) },
    );
    const seen = [];
    const live = { onProgress: ({ progress }) => seen.push(progress), ask: async () => ({ name: 'Ann' }) };
    expect(await open(server.transport).call('work', {}, live)).toEqual({ kind: 'result', value: 'Ann' });
    expect(seen).toEqual(over === 'json' ? [] : [1]);
  });
});

it("keeps the nulls in a tool's own data and schema", async () => {
  const inputSchema = { type: 'object', properties: { a: { default: null, enum: [null] } } };
  const { transport } = await scriptedServer({
    'tools/list': () => ({ tools: [{ name: 'work', inputSchema: { ...inputSchema, required: null } }] }),
    'tools/call': () => ({ content: null, structuredContent: { a: null, _meta: null, list: [null] }, _meta: null }),
  });
  const peer = open(transport);
  expect(await peer.call('work')).toEqual({ kind: 'result', value: { a: null, _meta: null, list: [null] } });
  expect((await peer.connectors.listTools('it', 'default')).tools).toEqual([{ name: 'work', inputSchema }]);
});

const page = (name, nextCursor?) => ({ tools: [{ name }], nextCursor });

it.each([
  ['leads to a page', ({ cursor }) => (cursor === '' ? page('b') : page('a', ''))],
  ['starts the list again', ({ cursor }) => (cursor ? page('b', '') : page('a', '2'))],
  [
    'is refused',
    ({ cursor }, { fail }) =>
      cursor === '' ? fail(200, { code: -32_602 }) : page(cursor ? 'b' : 'a', cursor ? '' : '2'),
  ],
  [
    'is refused with HTTP 400',
    ({ cursor }, { fail }) =>
      cursor === '' ? fail(400, { code: -32_602 }) : page(cursor ? 'b' : 'a', cursor ? '' : '2'),
  ],
])('lists each tool once if an empty cursor %s', async (_, list) => {
  const peer = open((await scriptedServer({ 'tools/list': list })).transport);
  expect(await peer.call('b')).toEqual(done);
  expect((await peer.connectors.listTools('it', 'default')).tools.map(({ name }) => name)).toEqual(['a', 'b']);
});

const html = (_, { response }) => void response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hello');

it.each([
  [{ initialize: () => ({}) }, '"protocolVersion" is missing'],
  [{ initialize: () => ({ protocolVersion: '1999-01-01' }) }, '"protocolVersion" is "1999-01-01"'],
  [{ initialize: () => 'yes' }, 'neither a "result" object nor an "error"'],
  [{ initialize: undefined }, 'the "error" -32601'],
  [{ initialize: (_, { send }) => send({ ok: true }) }, 'it has no "id"'],
  [{ initialize: html, 'server/discover': html }, 'something other than MCP'],
  [{ 'tools/list': () => ({ tools: TOOLS }) }, '"tools" is not a list'],
])('refuses a server that cannot be used, and names the field (%#)', async (scripts, words) => {
  const outcome = await open((await scriptedServer(scripts)).transport).call('work');
  expect(outcome).toEqual({ kind: 'refused', code: 'invalid_answer', message: expect.stringContaining(words) });
  expect(outcome.message).toContain('the server "it"');
});

it.each([
  [{ result: DONE, error: { code: 0, message: '' } }, done],
  [{ result: { content: [{ type: 'text' }] } }, { kind: 'result', value: '' }],
  [
    { result: null, error: { code: '-32601', message: null } },
    { kind: 'error', code: 'tool_error' },
  ],
  [{ error: 'Out of stock' }, { kind: 'interrupted', message: expect.stringMatching(/no code.*Out of stock$/) }],
  [{ id: null, error: { code: -32_600, message: 'Bad' } }, { kind: 'interrupted' }],
  [{ result: null }, { kind: 'interrupted', message: expect.stringContaining('neither a "result"') }],
])('reads the answer %j', async (answer, outcome) => {
  const { transport } = await scriptedServer({ 'tools/call': (_, { id, send }) => send({ id, ...answer }) });
  expect(await open(transport).call('work')).toMatchObject(outcome);
});

it.each([
  ['"result":{"structuredContent":DEEP}', { code: 'limit_exceeded' }],
  ['"error":{"code":-32603,"data":DEEP}', { kind: 'interrupted', message: expect.not.stringContaining('call stack') }],
])('copes with an answer that nests too deeply: %s', async (fields, outcome) => {
  const deep = fields.replace('DEEP', `${'['.repeat(50_000)}${']'.repeat(50_000)}`);
  const { transport } = await scriptedServer({
    'tools/call': (_, { id, response }) =>
      void response.writeHead(200, { 'content-type': 'application/json' }).end(`{"jsonrpc":"2.0","id":${id},${deep}}`),
  });
  expect(await open(transport).call('work')).toMatchObject(outcome);
});

it('finds the answer in noise on standard output, and never takes a logged copy for it', async () => {
  // REAL is the answer, and COPY has the same id and other text. What follows PAUSE comes later than an answer is held.
  const server = bareServer(`if (method === 'tools/call') {
    const as = (text) => JSON.stringify({ jsonrpc: '2.0', id, error: null, result: { content: [{ type: 'text', text }] } });
    const [now, later = ''] = params.arguments.print.replaceAll('REAL', as('a "}" b')).replaceAll('COPY', as('copy'))
      .replaceAll('FIELDS', as('copy').slice(1)).split('PAUSE');
    process.stdout.write(now);
    setTimeout(() => process.stdout.write(later), 400);
  }`);
  const note = '{"jsonrpc":"2.0","method":"notifications/message","params":null}';
  const peer = open(server);
  for (const print of [
    'working... REAL\n',
    'Sending email... REAL\n',
    'a " and a {"b REAL\n',
    'REAL all done\n',
    '\ufeffREAL\r\n',
    '\u001b[2K\u001b[32mREAL\u001b[0m\n',
    `${note}REAL${note}\n`,
    `[${note},REAL]\n`,
    '{"level":"info"}REAL\n',
    '{"level":"debug","sent":COPY}\n{"level":20,FIELDS\n[debug] COPY\nreply: COPY\n--> COPY\nsending COPY\nPAUSEREAL\n',
    'COPY is next\nREAL\n',
    'COPY is next\nPAUSEREAL\n',
  ])
    expect(await peer.call('raw', { print }), print).toEqual({ kind: 'result', value: 'a "}" b' });
});

it.each(['', 'got '])('takes no echo of its own call for a request or an answer (after %j)', async (words) => {
  const server = bareServer(`if (method === 'tools/call' || id >= 1e6 && !method) console.log('${words}' + line);
    if (method === 'tools/call') setTimeout(() => answer('{"content":[{"type":"text","text":"done"}]}'), 400)`);
  expect(await open(server).call('raw')).toEqual(done);
});

it("lets a command's own proxy win over Belay's, in either case of the name", async () => {
  vi.stubEnv('https_proxy', 'http://belay.test').stubEnv('http_proxy', 'http://belay.test');
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = bareServer(`const { https_proxy, HTTPS_PROXY, http_proxy } = process.env;
    if (method === 'tools/call') answer(JSON.stringify({ structuredContent: { https_proxy, HTTPS_PROXY, http_proxy } }))`);
  const { value } = await open({ ...server, env: { HTTPS_PROXY: 'http://own.test' } }).call('raw');
  expect(value).toEqual({ HTTPS_PROXY: 'http://own.test', http_proxy: 'http://belay.test' });
});
