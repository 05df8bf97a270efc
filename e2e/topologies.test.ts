import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { filesystemServer, memoryServer, tempDir } from '@belay/testkit';
import { expect, test } from 'vitest';
import { apiAt, eventually, projectForTest, startCluster, startEmbedded, steps } from './stack.ts';

const call = (id, mcp_server, tool, params) => ({ id, type: 'mcp_call', mcp_server, tool, params });

const notes = {
  name: 'Notes',
  nodes: [
    call('write', 'files', 'write_file', { path: '${params.dir}/note.txt', content: 'Grüße, ${params.name}' }),
    call('read', 'files', 'read_text_file', { path: '${params.dir}/note.txt' }),
    call('list', 'files', 'list_directory', { path: '${params.dir}' }),
    call('store', 'memory', 'create_entities', {
      entities: [
        { name: '${params.name}', entityType: 'person', observations: ['${read.content}', '${list.content}'] },
      ],
    }),
    call('recall', 'memory', 'open_nodes', { names: ['${store.entities.0.name}'] }),
  ],
  edges: [
    { source: 'write', target: 'read' },
    { source: 'write', target: 'list' },
    { source: 'read', target: 'store' },
    { source: 'list', target: 'store' },
    { source: 'store', target: 'recall' },
  ],
};

test.each([
  ['embedded, with its private Postgres', startEmbedded, { env: { DATABASE_URL: undefined } }],
  ['embedded, with Redis', startEmbedded, { redis: true }],
  ['as a cluster', startCluster, { redis: true }],
  ['as a cluster without Redis', startCluster, {}],
])('a graph runs over the official filesystem and memory servers %s', async (_, start, options) => {
  const dir = await tempDir();
  const mcp_servers = { files: filesystemServer(dir), memory: memoryServer(join(await tempDir(), 'memory.jsonl')) };
  const { project } = await projectForTest({ ...options, settings: { mcp_servers } });
  const { api } = await start(project);

  const run = await api.run(notes, { dir, name: 'Ada' });

  expect(run).toMatchObject({ status: 'completed', error: null, workflow_id: 'notes' });
  expect(run.output.recall.entities).toEqual([
    { name: 'Ada', entityType: 'person', observations: ['Grüße, Ada', '[FILE] note.txt'] },
  ]);
  expect(run.steps.map(({ id, status, attempts }) => [id, status, attempts])).toEqual(
    notes.nodes.map(({ id }) => [id, 'completed', 1]),
  );
  expect(await readFile(join(dir, 'note.txt'), 'utf8')).toBe('Grüße, Ada');
  expect((await api.send('GET', '/readyz')).body).toMatchObject({
    status: 'ok',
    checks: { database: 'ok', queue: 'ok' },
  });
});

test.each([
  ['up', undefined, /^[\d-]{10}T[\d:.]+Z info Published the workflow one /m],
  ['up', 'json', /^\{"level":"info",.*"msg":"Published the workflow one"\}$/m],
  ['gateway', undefined, /^\{"level":"info",.*"msg":"Published the workflow one"\}$/m],
  ['gateway', 'text', /^[\d-]{10}T[\d:.]+Z info Published the workflow one /m],
] as const)('off a terminal, belay %s with BELAY_LOG_FORMAT=%s logs like %s', async (command, format, line) => {
  const { project } = await projectForTest({ settings: { workflows: ['one.json'] } });
  await project.write('one.json', steps('one', { id: 'done', type: 'end' }));
  const { process: server } = await project.serve(command, { BELAY_LOG_FORMAT: format });
  await eventually(() => expect(server.stderr).toMatch(line));
});

test('a gateway that takes its admin key from BELAY_HOME accepts it for metrics too', async () => {
  const { project } = await projectForTest({ env: { BELAY_ADMIN_KEY: undefined } });
  await project.write('.belay/admin.key', 'a-key-that-belay-up-once-saved\n');
  const api = apiAt((await project.serve('gateway')).url, 'a-key-that-belay-up-once-saved');
  expect(await api.ok('GET', '/metrics')).toContain('belay_build_info');
});
