// The official Python client against Belay's MCP endpoints.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_KEY, BELAY_BIN, everythingServer, tempDir } from '@belay/testkit';
import { describe, expect, test } from 'vitest';
import { REFUND } from '../mcp-clients.ts';
import { eventually, stackForFile } from '../stack.ts';
import { here, pythonWith, run } from './software.ts';

const python = join(await pythonWith('mcp'), 'python');
const { api, project, ledger } = await stackForFile({
  settings: (server) => ({
    mcp_servers: {
      gone: { command: 'no-such-command' },
      all: everythingServer(),
      bank: { ...server, tools: { effect: { requires_approval: true } } },
    },
    toolsets: { team: { tools: ['all.*', 'gone.*', 'bank.effect', 'workflow:refund'] } },
  }),
});
await api.ok('PUT', '/workflows/refund', REFUND);
await api.ok('PUT', '/workflows/desk', { id: 'desk', name: 'Desk', mcp_tools: ['ledger-echo', 'gone-read'] });

const { key: approver } = await api.ok('POST', '/keys', { name: 'approver', scopes: ['read', 'approve'] });

const talk = async (plan) =>
  JSON.parse(await run(python, [here('python/mcp_client.py'), JSON.stringify({ key: ADMIN_KEY, ...plan })]));
const env = { BELAY_URL: api.url, BELAY_API_KEY: ADMIN_KEY };

describe.each([
  ['auto', '2026-07-28'],
  ['legacy', '2025-11-25'],
])('in its mode %s', (mode, revision) => {
  test.each([
    ['/mcp', { url: `${api.url}/mcp` }],
    ['belay mcp', { command: process.execPath, args: [BELAY_BIN, 'mcp'], cwd: project.dir, env }],
  ])('it runs a workflow through %s, answers its question, and reads an error', async (_, server) => {
    const calls = [
      ['run_refund', { order: 'A-1' }],
      ['run_refund', {}],
    ];
    expect(await talk({ ...server, mode, calls })).toMatchObject({
      revision,
      tools: expect.arrayContaining(['run_refund']),
      results: [{ isError: false, structuredContent: { status: 'completed', output: { paid: 7 } } }, { isError: true }],
    });
  });

  const toolset = `${api.url}/mcp/toolsets/team`;
  test.each([
    ['over HTTP', { url: toolset }],
    [
      'through belay mcp',
      { command: process.execPath, args: [BELAY_BIN, 'mcp', '--toolset', 'team'], cwd: project.dir, env },
    ],
  ])("it uses a toolset's tools, resources and prompts %s, and answers a question", async (_, server) => {
    const calls = [
      ['all__get-structured-content', { location: 'Chicago' }],
      ['all__get-resource-links', { count: 1 }],
      ['all__get-sum', { a: 'one' }],
      ['run_refund', { order: 'A-2' }],
    ];
    const wanted = { calls, reads: ['demo://resource/dynamic/text/1'], prompts: ['all__simple-prompt'] };
    expect(await talk({ ...server, mode, ...wanted })).toMatchObject({
      revision,
      results: [
        { structuredContent: { humidity: expect.any(Number) }, _meta: { 'belay/runId': expect.any(String) } },
        { content: [{ type: 'text' }, { type: 'resource_link' }] },
        { isError: true },
        { structuredContent: { paid: 7 } },
      ],
      texts: [expect.stringContaining('Resource 1'), expect.stringContaining('simple prompt')],
    });
  });

  test('it repeats a held call of a toolset, which has one approval and one effect', async () => {
    const repeats = join(await tempDir(), 'repeats');
    const talking = talk({ url: `${toolset}?wait=0.5`, mode, repeats, calls: [['bank__effect', { label: mode }]] });
    await eventually(async () => expect(await readFile(repeats, 'utf8')).toContain('held\nheld\n'));
    const items = await api.ok('GET', '/work-items?status=open');
    expect([items.length, ledger.calls(mode)]).toEqual([1, []]);
    const approved = await project.run(['items', 'approve', items[0].id], { ...env, BELAY_API_KEY: approver });
    expect(approved.code, approved.stderr).toBe(0);
    const [held, last] = (await talking).results;
    expect(last).toMatchObject({ isError: false, _meta: { 'belay/runId': held._meta['belay/runId'] } });
    expect(ledger.calls(mode)).toHaveLength(1);
  });

  test("it calls a guide's tool while another of the guide's servers is down", async () => {
    const calls = [
      ['ledger-echo', { value: 1 }],
      ['gone-read', {}],
    ];
    const { tools, results } = await talk({ url: `${api.url}/mcp/guides/desk`, mode, calls });
    expect(tools).toEqual(['ledger-echo']);
    expect(results).toMatchObject([{ structuredContent: { output: { value: 1 } } }, { isError: true }]);
    expect(results[1].content[0].text).toContain('was not found');
  });
});
