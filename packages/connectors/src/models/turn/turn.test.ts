import { type ModelReply, startModelMock } from '@belay/testkit';
import type { AgentTool, InlineServer } from '@belay/workflow-model';
import { afterAll, describe, expect, test } from 'vitest';
import { caller, http, httpService, openLedger } from '../../../test/harness.ts';
import { LOOKUP, openModels } from '../../../test/models.ts';

const mock = await startModelMock();
afterAll(() => mock.close());
const { url } = await openLedger(afterAll).serve();

const TRANSFER = { kind: 'transfer', agent: 'billing', description: 'For invoices.' } as const;
const LOOK: ModelReply = { toolCalls: [{ name: 'lookup', arguments: { order: 'A1' } }] };
const mcp = (tool: string | null, server = 'it'): AgentTool => ({ kind: 'mcp', server, tool });
const offered = () => mock.requests.at(-1)?.body.tools.map((tool) => tool.function);

describe('tools', () => {
  test("a server's tools are offered once each, and a call names the server and the tool", async () => {
    mock.script(() => ({ toolCalls: [{ name: 'it__echo', arguments: { label: 'a' } }] }));
    const { turn, connectors } = openModels(mock, {}, http(url));
    const { tool_calls } = await turn({ tools: [mcp('echo'), mcp(null), mcp('read_file', 'file_tools')] });
    expect(tool_calls).toMatchObject([{ choice: { kind: 'tool', server: 'it', tool: 'echo' }, problem: null }]);
    const { tools } = await connectors.listTools('it', 'default');
    expect(offered()).toHaveLength(tools.length + 1);
    for (const { name, description, inputSchema } of tools) {
      expect(offered()).toContainEqual({ name: `it__${name}`, description, parameters: inputSchema });
    }
  });

  test("a workflow's own server is offered, and one that is kept from the namespace is not", async () => {
    mock.script(() => 'Fine.');
    const own: InlineServer = { name: 'own', position: { line: 1, column: 1 }, kind: 'http', url: [url], headers: [] };
    const { attempt } = openModels(mock, { namespaces: ['shop'] }, http(url));
    await attempt({ tools: [mcp(null, 'own')] }, {}, caller('default', { trusted: true, servers: [own] }));
    expect(mock.requests[0]?.tools).toContain('own__echo');
    const untrusted = caller('default', { servers: [own] });
    expect(await attempt({ tools: [mcp(null, 'own')] }, {}, untrusted)).toMatchObject({ kind: 'refused' });
    expect(await attempt({ tools: [mcp(null)] })).toMatchObject({ code: 'unknown_server' });
    expect(await attempt({ tools: [mcp('ecko')] }, {}, caller('shop'))).toMatchObject({ code: 'unknown_tool' });
    expect(mock.requests).toHaveLength(1);
  });

  test("an HTTP service's methods are offered as a server's tools are", async () => {
    mock.script(() => ({ toolCalls: [{ name: 'Shop__get', arguments: { id: 1 } }] }));
    const shop = httpService('Shop', { url }, { get: { request: { verb: 'GET', path: '/orders/{id}', query: '' } } });
    const { tool_calls } = await openModels(mock, { connectors: shop }).turn({ tools: [mcp(null, 'Shop')] });
    expect(tool_calls).toMatchObject([{ choice: { kind: 'tool', server: 'Shop', tool: 'get' }, problem: null }]);
    expect(offered()).toMatchObject([{ description: 'GET /orders/{id}', parameters: { required: ['id'] } }]);
    mock.script(() => 'Fine.');
    await openModels(mock, { connectors: httpService('Old', { url }) }).turn({ tools: [mcp('unlisted', 'Old')] });
    expect(offered()).toMatchObject([{ name: 'Old__unlisted' }]);
  });

  test('an argument that Belay fills in is neither shown nor required', async () => {
    mock.script(() => ({ toolCalls: [{ name: 'lookup' }] }));
    const filled = (name: string, idempotencyArgument: string) => new Map([[name, { idempotencyArgument }]]);
    const services = new Map([['Orders', { kind: 'mcp', server: 'it', methods: filled('find', 'order') } as const]]);
    const { turn } = openModels(mock, { tools: filled('echo', 'label'), connectors: { services } }, http(url));
    expect((await turn({ tools: [LOOKUP, mcp('echo')] })).tool_calls).toMatchObject([{ problem: null }]);
    expect(offered().map(({ parameters }) => Object.keys(parameters.properties))).toEqual([
      [],
      ['value', 'hold', 'delay_ms', 'fail'],
    ]);
  });

  test('names are legal and unique, and do not depend on the other tools', async () => {
    const names = [
      'a.b',
      'a b',
      'a_b',
      '9 lives',
      '注文',
      'x'.repeat(90),
      `${'x'.repeat(90)}y`,
      '__proto__',
      'toString',
      'transfer_to_billing',
    ];
    const tools = names.map((name) => ({ ...LOOKUP, name, method: name }));
    mock.script((request) => ({ toolCalls: request.tools.map((name) => ({ name, arguments: { order: 'A1' } })) }));
    const { turn } = openModels(mock);
    const { tool_calls: calls } = await turn({ tools: [...tools, TRANSFER] });
    expect(calls.map(({ choice, transfer_to }) => choice?.method ?? transfer_to)).toEqual([...names, 'billing']);
    for (const { name } of calls) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
    expect((await turn({ tools: tools.slice(1, 2) })).tool_calls[0]?.name).toBe(calls[1]?.name);
  });

  test.each([true, false])('each bad call gets a problem, and is answered once (stream: %s)', async (stream) => {
    const toolCalls = [
      { name: 'constructor' },
      { name: 'lookup', arguments: '{"order": ' },
      { name: 'lookup', arguments: '["A1"]' },
      { name: 'lookup', arguments: { order: 7 } },
    ];
    mock.script(({ turn }) => (turn === 1 ? { toolCalls } : 'Sorry.'));
    const { turn } = openModels(mock);
    const first = await turn({ stream, tools: [LOOKUP] });
    expect(first.tool_calls).toMatchObject(
      [/no tool "constructor".*lookup/, /one JSON object/, /one JSON object/, /order must be string/].map((words) => ({
        choice: null,
        transfer_to: null,
        problem: expect.stringMatching(words),
      })),
    );
    const outcomes = first.tool_calls.map(({ problem }) => ({ error: problem ?? '' }));
    await turn({ stream, tools: [LOOKUP], history: [{ turn: first, outcomes }] });
    expect(mock.requests[1]?.toolResults).toEqual(outcomes.map(({ error }) => `Error: ${error}`));
  });

  test.each([true, false])('a server that gives every call the same id is understood (stream: %s)', async (stream) => {
    mock.script(() => ({
      toolCalls: ['A', 'B'].map((order) => ({ id: 'call_0', name: 'lookup', arguments: { order } })),
    }));
    const { turn } = openModels(mock);
    const first = await turn({ stream, tools: [LOOKUP] });
    expect(first.tool_calls.map((call) => call.arguments)).toEqual([{ order: 'A' }, { order: 'B' }]);
    const history = ['12', '34'].map(([a = '', b = '']) => ({ turn: first, outcomes: [{ value: a }, { value: b }] }));
    await turn({ stream, tools: [LOOKUP], history });
    expect(mock.requests[1]?.toolResults).toEqual(['1', '2', '3', '4']);
  });

  test.each(['openai-chat/any', 'gpt-4o', 'claude-any', 'gemini-any'])(
    '%s is never sent back an illegal name that it made up',
    async (model) => {
      mock.script(() => ({ toolCalls: [{ name: 'functions.look up' }] }));
      const { turn } = openModels(mock);
      const first = await turn({ model, tools: [LOOKUP] });
      await turn({ model, tools: [LOOKUP], history: [{ turn: first, outcomes: [{ error: 'No such tool.' }] }] });
      const sent = JSON.stringify(mock.requests[1]?.body);
      expect(sent).toContain('"name":"functions_look_up_');
      expect(sent).not.toContain('functions.look up');
    },
  );

  test('a long outcome is cut between characters, and says so', async () => {
    mock.script(() => LOOK);
    const { turn } = openModels(mock, { connectors: { toolResultBytes: 10 } });
    const first = await turn({ tools: [LOOKUP] });
    const history = ['😀'.repeat(100), 'ten bytes.'].map((value) => ({ turn: first, outcomes: [{ value }] }));
    await turn({ tools: [LOOKUP], history });
    expect(mock.requests[1]?.toolResults).toEqual([
      expect.stringMatching(/^😀😀\n\[Truncated.* 8 of 400 bytes/),
      'ten bytes.',
    ]);
  });
});

describe('caps', () => {
  test('the last turn may answer or transfer, but not call a tool', async () => {
    mock.script(() => LOOK);
    const { turn } = openModels(mock, { connectors: { agentTurns: 2 } });
    const first = await turn({ tools: [LOOKUP] });
    const last = { tools: [LOOKUP, TRANSFER], history: [{ turn: first, outcomes: [{ value: 1 }] }] };
    expect(first.failure).toBeNull();
    expect((await turn(last)).failure).toEqual({
      code: 'max_turns',
      message: expect.stringContaining('limits.agent_turns'),
    });
    expect((await turn({ ...last, max_turns: 3 })).failure).toBeNull();
    for (const reply of [{ text: 'Done.' }, { toolCalls: [{ name: 'transfer_to_billing' }] }]) {
      mock.script(() => reply);
      expect((await turn(last)).failure).toBeNull();
    }
  });

  test('max_tokens counts over all turns', async () => {
    mock.script(() => LOOK);
    const { turn } = openModels(mock);
    const first = await turn({ tools: [LOOKUP], max_tokens: 10 });
    const second = { tools: [LOOKUP], max_tokens: 10, history: [{ turn: first, outcomes: [{ value: 1 }] }] };
    expect([first.failure, (await turn(second)).failure?.code]).toEqual([null, 'max_tokens']);
    expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual([10, 5]);
    mock.script(() => 'Just fits.');
    expect((await turn(second)).answer).toBe('Just fits.');
    mock.script(() => ({ text: 'Far too long. '.repeat(9), usage: { input: 0, output: 0 } }));
    expect((await turn(second)).failure?.code).toBe('max_tokens');
  });

  test('an answer that was cut short is no answer', async () => {
    mock.script(() => ({ text: 'The refund is', finishReason: 'length' }));
    const { turn } = openModels(mock);
    expect(await turn()).toMatchObject({ answer: null, failure: { code: 'answer_too_long' } });
    expect(await turn({ max_tokens: 50 })).toMatchObject({ answer: null, failure: { code: 'max_tokens' } });
  });

  test('a limit or a JSON mode that the provider rejects is dropped', async () => {
    mock.script(({ body }) => {
      const rejected = ['max_tokens', 'response_format'].find((key) => key in body);
      return rejected ? { status: 400, body: { error: `${rejected} is not supported` } } : '{}';
    });
    expect((await openModels(mock).turn({ max_tokens: 1e6, output_schema: { type: 'object' } })).answer).toEqual({});
    expect(mock.requests).toHaveLength(3);
  });
});

describe('structured output', () => {
  const output_schema = { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] };

  test.each([
    ['```json\n{"id": "a"}\n```', 'a'],
    ['Here it is:\r\n```\r\n{"id": "a"}\r\n```\r\nAnything else?', 'a'],
    ['```json {"id": "a"}```', 'a'],
    ['<think>Perhaps {"id": "b"}</think>\n{"id": "a"}', 'a'],
    ['{"id": "```\\n1\\n```"}', '```\n1\n```'],
    ['{"id": 12345678901234567891}', '12345678901234567891'],
  ])('%j is understood', async (text, id) => {
    mock.script(() => text);
    expect(await openModels(mock).turn({ output_schema })).toMatchObject({ answer: { id }, failure: null });
  });

  test.each([
    ['I cannot say.', /not JSON.*I cannot say/],
    ['{"id": 1}', /answer.id must be string/],
    ['null', /must be object/],
  ])('%j is invalid', async (text, words) => {
    mock.script(() => text);
    const failure = { code: 'invalid_output', message: expect.stringMatching(words) };
    expect(await openModels(mock).turn({ output_schema })).toMatchObject({ answer: null, failure });
  });

  test('an agent with tools is not put in JSON mode, and a turn that calls one is not checked', async () => {
    mock.script(() => ({ ...LOOK, text: 'Looking.' }));
    expect((await openModels(mock).turn({ output_schema, tools: [LOOKUP] })).failure).toBeNull();
    expect(mock.requests[0]?.body).not.toHaveProperty('response_format');
  });
});
