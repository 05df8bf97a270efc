import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { eventually, projectForTest, startEmbedded } from './stack.ts';

const ROOT = join(import.meta.dirname, '..');
const EXAMPLE = join(ROOT, 'examples/research-team');

const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

test('the research team survives kill -9 in each sub-agent with no repeated call, and remembers the conversation', async () => {
  const model = spawn(process.execPath, [join(EXAMPLE, 'model.mjs')], { env: { MODEL_PORT: '0' } });
  onTestFinished(() => void model.kill());
  const modelUrl = /http\S+/.exec(String(await once(model.stdout, 'data')))?.[0];
  // Each turn is named by its agent's first word and its number. These two get no answer the first time.
  const toHold = new Set(['List 3', 'Store 2']);
  const turns = [];
  const proxy = await serveOnLoopback(async (request, response) => {
    const body = await text(request);
    const { messages } = JSON.parse(body);
    const turn = `${messages[0].content.split(' ')[0]} ${messages.filter(({ role }) => role === 'assistant').length + 1}`;
    turns.push(turn);
    if (toHold.delete(turn)) return;
    const reply = await fetch(`${modelUrl}${request.url}`, { method: 'POST', body });
    response
      .writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? '' })
      .end(await reply.text());
  });
  onTestFinished(() => proxy.close());
  const { project } = await projectForTest({ env: { MODEL_PORT: new URL(proxy.url).port } });
  // All that the real servers are sent is copied to a file.
  const settings = (await read('belay.yaml')).replaceAll(
    /command: node\n {4}args: \[(.*)\]/g,
    (_, words) => `command: sh\n    args: [-c, "tee -a sent.log | node ${words.replace(',', '')}"]`,
  );
  await project.write('belay.yaml', `${settings}worker: { lease: 2 }\n`);
  // In place of `npm install`.
  await symlink(join(ROOT, 'packages/testkit/node_modules'), join(project.dir, 'node_modules'));
  for (const file of ['library/tides.md', 'workflows/research.yaml']) await project.write(file, await read(file));

  let { api, worker } = await startEmbedded(project);
  const ask = async (messageId, said, returnImmediately) => {
    const message = { messageId, contextId: 'chat', role: 'ROLE_USER', parts: [{ text: said }] };
    const request = {
      jsonrpc: '2.0',
      id: 1,
      method: 'SendMessage',
      params: { message, configuration: { returnImmediately } },
    };
    return (await api.ok('POST', '/a2a/workflows/research', request, { 'a2a-version': '1.0' })).result.task;
  };
  await ask('m1', 'What causes tides?', true);
  for (const turn of ['List 3', 'Store 2']) {
    await eventually(() => expect(turns).toContain(turn));
    await worker.process.stop('SIGKILL');
    ({ api, worker } = await startEmbedded(project));
  }
  const [{ id }] = await api.ok('GET', '/runs?workflow_id=research');
  expect(await api.settled(id)).toMatchObject({
    status: 'completed',
    output: expect.stringMatching(/^tides.md says: Tides/),
  });
  expect(turns.join(', ')).toBe('You 1, List 1, List 2, List 3, List 3, You 2, Store 1, Store 2, Store 2, You 3');
  const sent = (await readFile(join(project.dir, 'sent.log'), 'utf8'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(sent.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name)).toEqual([
    'list_directory',
    'read_text_file',
    'create_entities',
  ]);
  expect(await readFile(join(project.dir, 'memory.jsonl'), 'utf8')).toContain('pull of the Moon');

  const { artifacts } = await ask('m2', 'What did I ask before?', false);
  expect(artifacts[0].parts).toMatchObject([{ text: 'You first asked: What causes tides?' }]);
});
