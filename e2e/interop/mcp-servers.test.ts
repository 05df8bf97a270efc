// Belay as the client of servers on Python's FastMCP and on the official Go SDK.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ADMIN_KEY, freePort } from '@belay/testkit';
import { describe, expect, test } from 'vitest';
import { parseEvents } from '../sockets.ts';
import { eventually, stackForFile, steps } from '../stack.ts';
import { here, installed, pythonWith, run, startServer } from './software.ts';

const sources = await Promise.all(['main.go', 'go.sum'].map((file) => readFile(here(`go/mcp-server/${file}`), 'utf8')));
const built = await installed('go-mcp-server', sources.join(''), (folder) =>
  run('go', ['build', '-buildvcs=false', '-o', join(folder, 'server'), '.'], { cwd: here('go/mcp-server') }),
);
const go = join(built, 'server');
const python = join(await pythonWith('mcp'), 'python');
const script = here('python/mcp_server.py');
const env = { FASTMCP_CHECK_FOR_UPDATES: 'off', FASTMCP_TELEMETRY_MODE: 'off' };
const [pythonPort, goPort] = [await freePort(), await freePort()];
const [fastmcp, goHttp] = await Promise.all([
  startServer(python, [script, String(pythonPort)], pythonPort, { env }),
  startServer(go, [String(goPort)], goPort),
]);

const servers = {
  fastmcp_stdio: { command: python, args: [script], env },
  fastmcp_http: { url: `${fastmcp.url}/mcp` },
  go_stdio: { command: go },
  go_session: { url: `${goHttp.url}/session` },
  go_stateless: { url: `${goHttp.url}/stateless` },
  go_sse: { url: `${goHttp.url}/sse` },
};
const { api } = await stackForFile({ settings: { mcp_servers: servers } });

const calling = (server, tool, more = {}) =>
  steps('call', { id: 'a', type: 'mcp', server, tool, output: 'out', ...more });
const call = (...given: Parameters<typeof calling>) => api.run(calling(...given));

async function greets(server, tool) {
  const { id } = await api.launch(calling(server, tool));
  await api.settled(id);
  const [item] = await api.items(id);
  expect(item, JSON.stringify(await api.settled(id))).toMatchObject({ kind: 'input', prompt: 'Who?' });
  await api.answer(item, { name: 'Ann' });
  await eventually(async () => expect((await api.settled(id)).output).toEqual({ out: { hello: 'Ann' } }));
}

describe.each(Object.keys(servers))('%s', (server) => {
  test('gives a structured result with its null, a list and an error', async () => {
    expect(await call(server, 'order', { arguments: { id: 7 } })).toMatchObject({
      output: { out: { id: 7, note: null } },
    });
    expect((await call(server, 'rows')).output).toEqual({ out: [{ n: 1 }, { n: 2 }] });
    expect((await call(server, 'fail')).error).toMatchObject({ code: 'tool_error', message: 'Out of stock' });
  });

  test('has its progress shown', async () => {
    // Progress is never stored, so the run waits until its events are being read.
    const count = { id: 'a', type: 'mcp', server, tool: 'count' };
    const { id } = await api.launch(steps('call', { id: 'wait', type: 'halt', reason: 'Go?' }, count));
    await api.settled(id);
    const events = await fetch(`${api.url}/runs/${id}/events`, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
    await api.answer((await api.items(id))[0], {});
    const shown = parseEvents(await events.text()).filter(({ type }) => type === 'progress');
    expect(shown).toMatchObject([{ progress: 1, total: 2, message: 'Half' }]);
  });

  test('has its question answered by a person', () => greets(server, 'greet'));
});

describe.each(['fastmcp_stdio', 'fastmcp_http'])('a task of %s', (server) => {
  test('has its question answered, and gives its result', () => greets(server, 'greet_task'));

  test("fails with the tool's own answer", async () => {
    expect((await call(server, 'fail_task')).error).toMatchObject({
      code: 'tool_error',
      message: expect.stringContaining('Out of stock'),
    });
  });

  test('is stopped at its timeout with an unknown outcome, and is not begun again', async () => {
    const { error } = await call(server, 'endless_task', { timeout: 3, retries: 2, on_unknown: 'fail' });
    expect(error).toMatchObject({ outcome: 'unknown' });
    expect((await call(server, 'history')).output).toEqual({ out: { events: ['began'] } });
  });
});
