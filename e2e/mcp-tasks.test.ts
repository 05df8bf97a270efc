import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '@belay/testkit';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { afterAll, expect, test } from 'vitest';
import { eventually, openProject, startEmbedded, steps } from './stack.ts';

// Tasks of 2025-11-25, on the official SDK. Each tool's task ends in the status that is its name.
const taskStore = new InMemoryTaskStore();
const older = await serveOnLoopback(async (request, response) => {
  const capabilities = { tasks: { requests: { tools: { call: {} } } } };
  const server = new McpServer({ name: 'older', version: '1' }, { capabilities, taskStore });
  for (const status of ['completed', 'failed'] as const) {
    async function createTask({ taskStore: store }) {
      const task = await store.createTask({ pollInterval: 20 });
      const result = { content: [{ type: 'text', text: `It ${status}` }] };
      setTimeout(() => void taskStore.storeTaskResult(task.taskId, status, result), 100);
      return { task };
    }
    server.experimental.tasks.registerToolTask(status, {}, { createTask });
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
});

// Tasks of 2026-07-28, which go on until a test ends them.
const tasks = [];
let isLocked = false;
let refusals = 0;
const newer = await serveOnLoopback(async (request, response) => {
  const { id, method, params } = JSON.parse(await text(request));
  if (isLocked) {
    refusals++;
    return response.writeHead(401).end();
  }
  if (method === 'tools/call') tasks.push({ taskId: String(tasks.length), status: 'working', polls: 0 });
  const task = tasks.at(params.taskId ?? -1);
  if (method === 'tasks/get') task.polls++;
  if (method === 'tasks/cancel') task.status = 'cancelled';
  const results = {
    'server/discover': { supportedVersions: ['2026-07-28'] },
    'tools/list': { tools: [{ name: 'work', execution: { taskSupport: 'required' } }] },
    'tools/call': { resultType: 'task', ...task },
  };
  response.writeHead(200, { 'content-type': 'application/json' });
  return response.end(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? task }));
});

const urlOf = ({ port }) => ({ url: `http://127.0.0.1:${port}/` });
const { project, dispose } = await openProject({
  settings: { mcp_servers: { older: urlOf(older), newer: urlOf(newer) } },
});
afterAll(async () => {
  await dispose();
  older.close();
  newer.close();
});
let { api, worker } = await startEmbedded(project);

const calling = (server, tool) => steps('call', { id: 'a', type: 'mcp', server, tool, output: 'out' });

async function begin() {
  const index = tasks.length;
  const { id } = await api.launch(calling('newer', 'work'));
  await eventually(() => expect(tasks[index]?.polls).toBeGreaterThan(0));
  return { id, task: tasks[index] };
}

test("a task of 2025-11-25 gives its result, or fails with the tool's own words", async () => {
  expect(await api.run(calling('older', 'completed'))).toMatchObject({ output: { out: 'It completed' } });
  expect((await api.run(calling('older', 'failed'))).error).toMatchObject({ code: 'tool_error', message: 'It failed' });
});

test("cancelling a run cancels its tool's task", async () => {
  const { id, task } = await begin();
  await api.ok('POST', `/runs/${id}/cancel`);
  await eventually(() => expect(task.status).toBe('cancelled'));
  expect((await api.settled(id)).status).toBe('cancelled');
});

test("a tool's task outlives a killed worker and refused polls, and is not begun again", async () => {
  const { id, task } = await begin();
  await worker.process.stop('SIGKILL');
  isLocked = true;
  ({ api, worker } = await startEmbedded(project));
  await eventually(() => expect(refusals).toBeGreaterThan(1));
  Object.assign(task, { status: 'completed', result: { structuredContent: { paid: true } } });
  isLocked = false;
  expect((await api.settled(id)).output).toEqual({ out: { paid: true } });
  expect(tasks.at(-1)).toBe(task);
});
