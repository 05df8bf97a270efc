// The official Python client against Belay's MCP endpoints.
import { join } from 'node:path';
import { ADMIN_KEY, BELAY_BIN } from '@belay/testkit';
import { describe, expect, test } from 'vitest';
import { REFUND } from '../mcp-clients.ts';
import { stackForFile } from '../stack.ts';
import { here, pythonWith, run } from './software.ts';

const python = join(await pythonWith('mcp'), 'python');
const { api, project } = await stackForFile({ settings: { mcp_servers: { gone: { command: 'no-such-command' } } } });
await api.ok('PUT', '/workflows/refund', REFUND);
await api.ok('PUT', '/workflows/desk', { id: 'desk', name: 'Desk', mcp_tools: ['ledger-echo', 'gone-read'] });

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
