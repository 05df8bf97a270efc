import { rm } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { chain, eventually, node, projectForTest, stackForFile, startEmbedded } from './stack.ts';

const { api, ledger } = await stackForFile();
const saying = (value, more = {}) => ({ ...chain(node('say', 'read', { value })), ...more });

test('a workflow is created once, gains a revision with each change, and keeps every revision', async () => {
  const created = await api.send('POST', '/workflows', saying('one', { name: 'My Flow' }));
  expect(created).toMatchObject({
    status: 201,
    body: { id: 'my-flow', name: 'My Flow', format: 'graph', revision: 1 },
  });
  expect(await api.send('POST', '/workflows', saying('again', { name: 'My flow' }))).toMatchObject({ status: 409 });

  const yaml =
    '# Renamed.\nname: Renamed\nnodes: [{ id: say, mcp_server: ledger, tool: read, params: { value: two } }]\n';
  const put = (headers) =>
    api.send('PUT', '/workflows/my-flow', yaml, { 'content-type': 'application/yaml', ...headers });
  expect(await put({ 'if-match': '"7"' })).toMatchObject({ status: 412, body: { code: 'revision_changed' } });
  expect(await put({ 'if-match': created.headers.get('etag') })).toMatchObject({
    status: 200,
    body: { id: 'my-flow', revision: 2 },
  });
  expect((await put({})).body.revision).toBe(2);

  expect(await api.ok('GET', '/workflows/my-flow')).toMatchObject({
    name: 'Renamed',
    source: yaml,
    definition: { nodes: [{ id: 'say' }] },
  });
  expect(await api.ok('GET', '/workflows/my-flow/revisions')).toMatchObject([
    { revision: 1, created_by: 'admin' },
    { revision: 2 },
  ]);
  expect(await api.ok('GET', '/workflows/my-flow/revisions/1')).toMatchObject({ name: 'My Flow', revision: 1 });
  expect((await api.send('PUT', '/workflows/my-flow', saying('x', { id: 'another' }))).status).toBe(422);
});

test('of racing changes to one revision, one is made', async () => {
  await api.ok('POST', '/workflows', saying(0, { id: 'raced' }));
  const race = (headers) =>
    Promise.all(
      Array.from({ length: 10 }, (_, n) =>
        api.send('PUT', '/workflows/raced', saying([n, headers], { id: 'raced' }), headers),
      ),
    );
  expect((await race({ 'if-match': '1' })).map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([
    200,
    ...Array(9).fill(412),
  ]);
  expect(new Set((await race({})).map(({ body }) => body.revision))).toEqual(
    new Set([3, 4, 5, 6, 7, 8, 9, 10, 11, 12]),
  );
});

test('a run keeps its revision when its workflow is changed and deleted', async () => {
  const version = (value) => ({
    ...chain(node('gate', 'effect', {}, { requires_approval: true }), node('say', 'read', { value })),
    id: 'pinned',
  });
  await api.ok('POST', '/workflows', version('first'));
  const { id } = await api.ok('POST', '/runs?wait=30', { workflow_id: 'pinned' });
  await api.ok('PUT', '/workflows/pinned', version('second'));
  await api.ok('DELETE', '/workflows/pinned');
  expect((await api.send('POST', '/runs', { workflow_id: 'pinned' })).status).toBe(404);

  await api.answer((await api.items(id))[0], { approved: true });

  expect(await api.settled(id)).toMatchObject({
    status: 'completed',
    revision: 1,
    output: { say: { value: 'first' } },
  });
  expect(await api.send('POST', '/workflows', version('third'))).toMatchObject({ status: 201, body: { revision: 3 } });
});

const clean =
  'name: Заказ 注文\nnodes:\n  - id: шаг\n    mcp_server: ledger\n    tool: read\n    params: { label: saved, value: "é ${params.имя}" }\n';
const json = `// A comment.\n{"name": "Заказ 注文", "nodes": [{"id": "шаг", "mcp_server": "ledger", "tool": "read", "params": {"label": "saved", "value": "é \${params.имя}",},},],}`;

test.each([
  ['clean', Buffer.from(clean)],
  ['a byte-order mark and CRLF', Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
  ['JSON with comments and trailing commas', Buffer.from(json)],
])('a file with names in other scripts gives the same run: %s', async (_, bytes) => {
  const { id } = await api.ok('PUT', `/workflows/${encodeURIComponent('заказ-注文')}`, bytes);
  const run = await api.ok('POST', '/runs?wait=30', { workflow_id: id, input: { имя: 'Ада' } });
  expect(run).toMatchObject({ workflow_id: 'заказ-注文', status: 'completed', output: { шаг: { value: 'é Ада' } } });
  expect(ledger.calls('saved').at(-1)!.key).toBe(`${run.id}/шаг`);
});

test.each(['examples', 'templates'])('every one of the %s runs', async (kind) => {
  const samples = await api.ok('GET', `/workflows/${kind}`);
  expect(samples.length).toBeGreaterThan(1);
  for (const { file, name } of samples) {
    const workflow = await api.ok('GET', `/workflows/${kind}/${file}`);
    expect(await api.ok('POST', '/workflows/validate', workflow)).toEqual({ valid: true, errors: [], warnings: [] });
    const { id } = await api.run(workflow);
    for (const item of await api.items(id)) await api.answer(item, { approved: true });
    expect([workflow.name, (await api.settled(id)).status]).toEqual([name, 'completed']);
  }
  expect((await api.send('GET', `/workflows/${kind}/..%2F..%2Fpackage.json`)).status).toBe(404);
});

test('the workflows folders are published at start and on change, and a broken file changes nothing', async () => {
  const { project } = await projectForTest({
    settings: { workflows: ['flows'], workspace: 'flows/workspace' },
    env: { WORD: 'trusted' },
  });
  await project.write('flows/a.json', saying('${env:WORD}', { id: 'a' }));
  await project.write('flows/a.test.yaml', 'cases: []');
  await project.write('flows/workspace/planted.json', saying('x', { id: 'planted' }));
  const { api: served, worker: server } = await startEmbedded(project);
  const revisions = async () => (await served.ok('GET', '/workflows')).map(({ id, revision }) => `${id}@${revision}`);
  expect(await revisions()).toEqual(['a@1']);
  expect((await served.ok('POST', '/runs?wait=30', { workflow_id: 'a' })).output.say.value).toBe('trusted');

  const changed = await project.write('flows/a.json', saying('changed', { id: 'a' }));
  await project.write('flows/deeper/b.yaml', saying('new', { id: 'b' }));
  await eventually(async () => expect(await revisions()).toEqual(['a@2', 'b@1']));

  await project.write('flows/a.json', '{"id": "a", "name": "Broken", "nodes": [');
  await server.process.printed(/flows\/a.json was not published.*flows\/a.json:1:\d+: error/s);
  await project.write('flows/twin.json', saying('twin', { id: 'a' }));
  await server.process.printed(/flows\/a.json has the same id/);
  expect(await revisions()).toEqual(['a@2', 'b@1']);

  await rm(changed);
  await eventually(async () => expect(await revisions()).toEqual(['a@3', 'b@1']));
  await server.process.stop();

  const again = await startEmbedded(project);
  expect((await again.api.ok('GET', '/workflows/a')).revision).toBe(3);
});

test("a change through the API to a folder's workflow warns, and stands until the file changes", async () => {
  const { project } = await projectForTest({ settings: { workflows: ['flows'] } });
  for (const id of ['edited', 'deleted']) await project.write(`flows/${id}.json`, saying('file', { id }));
  const first = await startEmbedded(project);
  const saved = await first.api.ok('PUT', '/workflows/edited', saying('api', { id: 'edited' }));
  expect(saved.warnings).toContainEqual(expect.objectContaining({ code: 'folder_workflow' }));
  await first.api.ok('DELETE', '/workflows/deleted');
  await first.worker.process.stop();

  const { api: served, worker: server } = await startEmbedded(project);
  expect(await served.ok('GET', '/workflows')).toMatchObject([{ id: 'edited', revision: 2 }]);

  await project.write('flows/edited.json', saying('file again', { id: 'edited' }));
  await server.process.printed(/flows\/edited.json now replaces that/);
  expect(await served.ok('GET', '/workflows/edited')).toMatchObject({
    revision: 3,
    source: expect.stringContaining('file again'),
  });
});

test.each(['examples', 'templates', 'validate', 'execute'])(
  'a workflow cannot take the id of the route %s',
  async (id) => {
    expect((await api.send('POST', '/workflows', saying('x', { id }))).status).toBe(422);
  },
);

test('other requests are answered while a large document is checked, and one with too many values is refused', async () => {
  const listing = (count) => `name: Large\nsteps:\n  - { id: a, type: end, result: [${'1,'.repeat(count)}] }\n`;
  const checking = api.ok('POST', '/workflows/validate', listing(600_000));
  const askHealth = () => api.send('GET', '/healthz');
  let answered = 0;
  while ('status' in (await Promise.race([checking, askHealth()]))) answered++;
  // A server that read the document on its event loop could answer only the few that came before its last byte.
  expect(answered).toBeGreaterThan(10);
  expect((await checking).errors).toMatchObject([
    { line: 3, message: expect.stringContaining('limits.document_values') },
  ]);

  await api.ok('POST', '/workflows', listing(20_000));
  expect((await api.ok('GET', '/workflows/large')).definition.steps[0].result).toHaveLength(20_000);
  expect((await api.ok('POST', '/runs?wait=50', { workflow_id: 'large' })).output).toHaveLength(20_000);
  await api.ok('DELETE', '/workflows/large');
});
