import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, startModelMock } from '@belay/testkit';
import { readGuide } from '@belay/workflow-model';
import { listGuideFiles } from '@belay/workflow-model/node';
import { afterAll, expect, test } from 'vitest';
import { chain, eventually, node, stackForFile } from './stack.ts';

const mock = await startModelMock();
afterAll(() => mock.close());
const absent = { url: `http://127.0.0.1:${await freePort()}/mcp` };
const { api, project, ledger } = await stackForFile({
  settings: (server) => ({
    models: mock.settings,
    guides: { judge: 'model' },
    mcp_servers: { 'my-ledger': server, absent },
  }),
});
const belay = (...args: string[]) => project.run(args, { BELAY_URL: api.url });
const guide = (name: string, steps: object[], more = {}) => ({ name, jobs: { main: { steps, ...more } } });

test('a fully specified guide runs unattended, and the server never sees more than max_concurrent calls', async () => {
  const loop = (name: string) => ({
    name,
    tool: 'my-ledger-effect',
    loop: { over: 'input.list' },
    with: { label: 'wide', value: '${item}', hold: 'wide' },
  });
  const steps = [
    loop('Left'),
    loop('Right'),
    { action: 'aggregate' },
    { tool: 'ledger-read', with: { label: 'poll' }, loop: { until: 'count >= 3', interval: '20 ms' } },
    { name: 'Check', action: 'validate', validation: { check: 'count > 5', on_fail: 'warn' } },
  ];
  const { id } = await api.launch(guide('Wide', steps, { strategy: { parallel: true, max_concurrent: 3 } }), {
    list: [1, 2, 3, 4],
  });
  await eventually(() => expect(ledger.calls('wide').length).toBeGreaterThanOrEqual(3));
  ledger.release('wide');
  const run = await api.settled(id);

  let open = 0;
  const widths = ledger
    .entries()
    .flatMap(({ label, event }) => (label === 'wide' ? [(open += event === 'started' ? 1 : -1)] : []));
  expect([Math.max(...widths), ledger.calls('wide').length, ledger.calls('poll').length]).toEqual([3, 8, 3]);
  expect(run).toMatchObject({ status: 'completed', job: 'main', usage: null });
  expect(run.output.steps.aggregate.map(({ value }) => value)).toEqual([1, 2, 3, 4]);
  expect(run.steps.at(-1).warning).toContain('count > 5');
});

test('the model answers the judgements, and a person the approval', async () => {
  mock.script(({ prompt }) =>
    JSON.stringify(prompt.includes('missing arguments') ? { content: 'Judged.' } : { answer: true }),
  );
  const write = {
    name: 'Save',
    tool: 'file_tools-write_file',
    with: { path: 'judged.txt' },
    dangerous: true,
    requires_approval: true,
    validation: { check: 'The note was saved' },
  };
  const { id, status } = await api.run(guide('Judged', [write]));
  const [item] = await api.items(id);
  expect([status, mock.requests.length]).toEqual(['waiting', 1]);
  expect(item).toMatchObject({
    kind: 'approval',
    step: 'save',
    data: { dangerous: true, arguments: { content: 'Judged.' } },
  });

  await api.answer(item, { approved: true });
  const run = await eventually(async () => {
    const now = await api.settled(id);
    expect(now.status).toBe('completed');
    return now;
  });
  expect(mock.requests[1].prompt).toContain('The note was saved');
  expect(run.steps.find((step) => step.id === 'save').target.dangerous).toBe(true);
});

test('a run names its job, which is kept apart from its input', async () => {
  const steps = (label: string) => [{ tool: 'ledger-echo', with: { label, value: '${input.job}' } }];
  await api.ok('POST', '/workflows', {
    name: 'two',
    jobs: { build: { steps: steps('b') }, ship: { needs: 'build', steps: steps('s') } },
  });
  for (const job of [undefined, 'shop']) {
    const refused = await api.send('POST', '/runs', { workflow_id: 'two', job });
    expect([refused.status, refused.text]).toEqual([422, expect.stringContaining('The jobs are build, ship.')]);
  }
  expect(await api.ok('GET', '/runs?workflow_id=two')).toEqual([]);

  const { stdout } = await belay('run', 'two', '--job', 'ship', '--input', '{"job": "mine"}', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ job: 'ship', output: { result: { label: 's', value: 'mine' } } });
  expect(ledger.calls('b')).toHaveLength(1);
  expect(await api.ok('GET', '/runs?workflow_id=two')).toMatchObject([{ job: 'ship', input: { job: 'mine' } }]);
});

test('a name that cannot be resolved for certain stops the run before any call', async () => {
  const first = { tool: 'ledger-effect', with: { label: 'unreached' } };
  const { id } = await api.launch(guide('Unsure', [first, { tool: 'write_file' }]));
  await eventually(async () => expect((await api.ok('GET', `/runs/${id}`)).steps[0].attempts).toBeGreaterThan(1));
  await api.ok('POST', `/runs/${id}/cancel`);
  const ambiguous = await api.send('POST', '/runs', { workflow: guide('Twice', [first, { tool: 'effect' }]) });
  expect(ambiguous.body.diagnostics).toMatchObject([{ code: 'ambiguous_tool' }]);
  expect(ledger.calls('unreached')).toEqual([]);
});

test('live validation names the steps that lack arguments', async () => {
  const file = await project.write('lacking.json', guide('Lacking', [{ tool: 'file_tools-read_file' }]));
  const { stdout } = await belay('validate', file, '--strict', '--live', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    valid: true,
    warnings: [{ code: 'judgement', message: expect.stringContaining('path') }],
  });
});

test('a guide exports to standard output, and a stored one has the same Markdown', async () => {
  const written = { ...guide('Shown', [{ tool: 'ledger-read' }]), overview: 'All about it.' };
  const { stdout } = await belay('export', await project.write('shown.json', written));
  expect(stdout).toMatch(/^# Shown\n\n## Overview\n\nAll about it\./);
  await api.ok('POST', '/workflows', written);
  const reply = await api.send('GET', '/workflows/shown/markdown');
  expect([reply.text, reply.headers.get('content-type')]).toEqual([stdout, 'text/markdown; charset=utf-8']);
  await api.ok('POST', '/workflows', chain(node('a', 'read')));
  expect((await api.send('GET', '/workflows/chain/markdown')).status).toBe(404);
});

test('a folder exports with its tools, and never over its own files', async () => {
  const one = guide('one', [{ tool: 'file_tools-read_file' }]);
  await project.write('guides/one.yaml', one);
  await project.write('guides/two.yml', 'name: two # kept');
  await project.write('guides/graph.json', chain(node('a', 'read')));
  expect(await belay('export', 'guides', '--format', 'both', '--tools', '--out', 'out')).toMatchObject({ code: 0 });

  const out = join(project.dir, 'out');
  const read = (file: string) => readFile(join(out, file), 'utf8');
  expect((await readdir(out)).toSorted()).toEqual(['one.md', 'one.yaml', 'tools', 'two.md', 'two.yaml']);
  expect(await listGuideFiles(out)).toEqual([join(out, 'one.yaml'), join(out, 'two.yaml')]);
  expect(readGuide(await read('one.yaml')).guide).toEqual(readGuide(JSON.stringify(one)).guide);
  expect(await read('tools/file_tools-read_file.yaml')).toMatch(/^parameters:[^]*path/m);
  expect(await belay('export', 'guides', '--format', 'yaml', '--out', 'guides')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('being read'),
  });
});
