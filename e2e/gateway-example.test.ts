import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectMcp } from './mcp-clients.ts';
import { eventually, projectForTest, startEmbedded } from './stack.ts';

const ROOT = join(import.meta.dirname, '..');
const EXAMPLE = join(ROOT, 'examples/gateway');
const EVERYTHING = join(ROOT, 'packages/testkit/node_modules/@modelcontextprotocol/server-everything/dist/index.js');

const read = (file) => readFile(join(EXAMPLE, file), 'utf8');

test("the gateway example serves two teams, and a whole server's resources, prompts and list changes pass through", async () => {
  const backends = spawn(process.execPath, [join(EXAMPLE, 'backends.mjs')], { env: { BACKENDS_PORT: '0' } });
  onTestFinished(() => void backends.kill());
  const port = /:(\d+)\n/.exec(String(await once(backends.stdout, 'data')))?.[1];
  const { project } = await projectForTest({ env: { BACKENDS_PORT: port } });
  // The example's servers have no prompts, so the docs team gets one more.
  const settings = (await read('belay.yaml'))
    .replace('mcp_servers:', `mcp_servers:\n  all: { command: node, args: [${EVERYTHING}, stdio] }`)
    .replace('"files.*"', '"files.*", "all.*"');
  await project.write('belay.yaml', settings);
  // In place of `npm install`.
  await symlink(join(ROOT, 'packages/testkit/node_modules'), join(project.dir, 'node_modules'));
  for (const file of ['handbook/refunds.md', 'workflows/refund-all.yaml']) await project.write(file, await read(file));
  const { api } = await startEmbedded(project);
  const keyOf = async (role, scopes) => (await api.ok('POST', '/keys', { name: role, roles: [role], scopes })).key;
  const connectAs = async (team) =>
    (await connectMcp({ url: api.url, key: await keyOf(team, ['run']), path: `/mcp/toolsets/${team}` })).client;
  const [support, docs] = await Promise.all([connectAs('support'), connectAs('docs')]);
  const call = async (client, name, values = {}) =>
    (await client.callTool({ name, arguments: values })).content[0].text;

  expect(await call(support, 'files__read_text_file', { path: 'refunds.md' })).toContain('50 euros');
  expect(await call(support, 'ask_shipping', { message: 'Order 7?' })).toContain('Order 7 arrives tomorrow.');
  const entities = [{ name: 'Ada', entityType: 'customer', observations: [] }];
  await call(support, 'memory__create_entities', { entities });
  expect(await call(support, 'memory__delete_entities', { entityNames: ['Ada'] })).toContain('Only the docs team');
  expect(JSON.parse(await call(docs, 'memory__read_graph')).entities).toEqual(entities);

  const refund = { order: '7', amount: 12_000 };
  const held = call(support, 'run_refund-all', { order: '7' });
  const item = await eventually(async () => {
    const items = await api.ok('GET', '/work-items?status=open');
    expect(items).toHaveLength(1);
    return items[0];
  });
  const approved = await project.run(['items', 'approve', item.id], {
    BELAY_URL: api.url,
    BELAY_API_KEY: await keyOf('finance', ['read', 'approve']),
  });
  expect(approved.code, approved.stderr).toBe(0);
  await held;
  expect(JSON.parse(await call(support, 'Shop__get_order', { id: '7' })).refunds).toEqual([refund]);

  const uri = 'demo://resource/dynamic/text/1';
  expect((await docs.readResource({ uri })).contents).toMatchObject([
    { uri, text: expect.stringContaining('Resource 1') },
  ]);
  await expect(support.readResource({ uri })).rejects.toThrow(uri);
  const { messages } = await docs.getPrompt({ name: 'all__args-prompt', arguments: { city: 'Oslo' } });
  expect(messages[0].content.text).toContain('Oslo');

  const old = await connectMcp({
    url: api.url,
    key: await keyOf('docs', ['run']),
    path: '/mcp/toolsets/docs',
    over: 'sse',
  });
  const changed = new Promise((resolve) =>
    old.client.setNotificationHandler('notifications/resources/list_changed', resolve),
  );
  await call(docs, 'all__gzip-file-as-resource', { name: 'new.gz', data: 'data:text/plain,hello' });
  await changed;
  await eventually(async () =>
    expect((await old.client.listResources()).resources.map(({ name }) => name)).toContain('new.gz'),
  );
});
