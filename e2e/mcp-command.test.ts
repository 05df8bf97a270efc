import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { ADMIN_KEY, createLedger, Project, tempDir } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { connectMcp, GATED, REFUND } from './mcp-clients.ts';
import { apiAt, eventually, mcp, projectForTest, steps } from './stack.ts';

const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

test('two assistants set up from the printed lines share a folder with no server, and neither can approve', async () => {
  const ledger = createLedger();
  const project = await Project.create({ workflows: ['./workflows'], mcp_servers: { ledger: ledger.stdio } });
  onTestFinished(() => project.dispose().then(() => ledger.dispose()));
  for (const workflow of [REFUND, GATED]) await project.write(`workflows/${workflow.id}.json`, workflow);
  const printed = await project.run(['mcp', '--print-config'], { BELAY_API_KEY: 'a-key-that-can-approve' });
  const { belay } = JSON.parse(printed.stdout).mcpServers;
  expect(printed.stdout + printed.stderr).not.toContain('a-key-that-can-approve');
  expect([belay.command, belay.env.BELAY_HOME, ...belay.args].filter((word) => !isAbsolute(word))).toEqual([
    'mcp',
    '--dir',
    '--config',
  ]);

  const env = { ...belay.env, ...(process.env.BELAY_CACHE && { BELAY_CACHE: process.env.BELAY_CACHE }) };
  const command = { ...belay, env, cwd: await tempDir(), stderr: 'ignore' };
  const [one, two] = await Promise.all([1, 2].map(() => connectMcp({ sdk: 1, over: 'stdio', command })));
  const [{ workItemId }] = (await one.call('run_gated', { order: 'gated' })).workItems;
  const approval = await two.call('complete_workitem', { workItemId, outputData: { approved: true } });
  expect([approval.error.code, ledger.calls()]).toEqual(['forbidden', []]);

  const { caseId, workItems } = await one.call('run_refund', { order: 'shared' });
  await one.client.close();
  await two.call('complete_workitem', { workItemId: workItems[0].workItemId, outputData: { amount: 2 } });
  expect(await two.call('get_case_state', { caseId, waitSeconds: 30 })).toMatchObject({ output: { paid: 2 } });
  await two.client.close();
}, 120_000);

test('it uses the running server with a key of its own, and goes on alone when that server stops', async () => {
  const { project } = await projectForTest({ settings: { services: { Noisy: { module: './noisy.mjs' } } } });
  await project.write('noisy.mjs', 'export const talk = () => console.log("some noise") ?? 1;');
  const server = await project.serve('up');
  const api = apiAt(server.url);
  await api.ok('POST', '/workflows', steps('quick', mcp('a', 'read')));
  await api.ok('POST', '/workflows', steps('noisy', { id: 'a', type: 'call', service: 'Noisy', method: 'talk' }));
  const large = mcp('a', 'large', { value: 6_000_000 }, { output: 'text' });
  await api.ok('POST', '/workflows', steps('huge', large, { id: 'done', type: 'end', result: '$text' }));
  // An assistant does not inherit the admin key from the shell in which the server started.
  const bare = { BELAY_ADMIN_KEY: undefined };
  expect((await project.run(['mcp'], bare)).stderr).toContain('belay mcp --print-config');
  await project.run(['mcp', '--print-config']);
  const started = project.spawn(['mcp'], bare);
  const replies = () =>
    started.stdout
      .split('\n')
      .slice(0, -1)
      .map((text) => JSON.parse(text));
  const call = (name, values = '{}') => {
    const id = randomUUID();
    started.type(
      `{"jsonrpc":"2.0","id":"${id}","method":"tools/call","params":{"name":"${name}","arguments":${values}}}\n`,
    );
    return eventually(() => replies().find((reply) => reply.id === id).result.structuredContent);
  };
  const clientInfo = { name: 'tester', version: '1' };
  started.type(
    line({ id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } }),
  );
  started.type('not JSON\n\n{"hello": 1}\n');
  expect(await api.settled((await call('run_quick')).caseId)).toMatchObject({
    started_by: 'assistant',
    status: 'completed',
  });
  expect(await api.ok('GET', '/keys')).toMatchObject([{ name: 'assistant', scopes: ['read', 'run'] }]);
  expect(await readFile(join(project.dir, '.belay/assistant.key'), 'utf8')).not.toContain(ADMIN_KEY);
  expect((await call('run_huge')).error).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('belay runs show'),
  });
  expect(started.stderr).toBe('');

  await server.process.stop();
  expect(await call('run_noisy')).toMatchObject({ status: 'completed' });
  await started.printed(/some noise/);
  started.type(line({ id: 'last', method: 'ping' }));
  started.endInput();
  expect(await started.finished).toMatchObject({ code: 0 });
  expect(replies().at(-1)).toEqual({ jsonrpc: '2.0', id: 'last', result: {} });
  expect(replies().flatMap(({ error }) => error?.code ?? [])).toEqual([-32700, -32600]);
}, 120_000);

test('bad usage ends it with a reason on standard error, and nothing on standard output', async () => {
  const project = await Project.create();
  onTestFinished(() => project.dispose());
  const [folder, wait] = await Promise.all([
    project.run(['mcp', '--dir', 'none']),
    project.run(['mcp', '--wait', 'x']),
  ]);
  expect(folder).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Cannot work in none') });
  expect(wait).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('from 0 to 3600') });
});
