import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Project } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { apiAt, chain, eventually, node, projectForTest, startEmbedded, steps } from './stack.ts';

test('a new user can init, validate and run with nothing else set up', async () => {
  const project = await Project.create();
  onTestFinished(() => project.dispose());
  expect((await project.run(['init'])).stdout).toContain('Wrote belay.yaml');
  expect((await project.run(['init'])).stdout).toContain('Kept belay.yaml');
  expect(await project.run(['validate', '--strict', 'workflows/hello.yaml'])).toMatchObject({
    code: 0,
    stdout: 'workflows/hello.yaml: valid\n',
  });

  const { code, stdout, stderr } = await project.run(['run', 'workflows/hello.yaml', '--input', '{"name": "Ada"}']);

  expect(stderr).toMatch(
    /→ write \(file_tools.write_file\)\n.*✓ write .*\n.*→ read .*\n.*✓ read .*\nRun \S+ completed/,
  );
  expect(JSON.parse(stdout).read.content).toBe('Hello, Ada!');
  expect(await readFile(join(project.dir, 'workspace/hello.txt'), 'utf8')).toBe('Hello, Ada!');
  expect(code).toBe(0);
});

test("the checkout's start script runs its example on a real MCP server, and goes on serving", async () => {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const { scripts } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const words = scripts.start.split('bin/belay.mjs ')[1].split(' ');
  const project = await Project.create();
  onTestFinished(() => project.dispose());

  const started = project.spawn(words.map((word) => (word.startsWith('examples/') ? join(root, word) : word)));
  const [, url] = await started.printed(/is ready at (\S+)/);

  const [, id] = /Run (\S+) completed/.exec(started.stderr) ?? [];
  const key = (await readFile(join(project.dir, '.belay/admin.key'), 'utf8')).trim();
  expect((await apiAt(url, key).settled(id)).output.recall.entities[0].name).toBe('Belay');
  expect((await started.stop('SIGINT')).code).toBe(0);
});

test('without a server, run drives its own run and leaves the others alone', async () => {
  const { project, ledger } = await projectForTest();
  const other = await apiAt((await project.serve('gateway')).url).launch(chain(node('other', 'effect')));
  await project.write('mine.json', chain(node('mine', 'effect', { fail: 1 }, { retries: 1, retry_delay: 3 })));

  const { code, stdout, stderr } = await project.run(['run', 'mine.json', '--json']);

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(JSON.parse(stdout)).toMatchObject({ status: 'completed', steps: [{ id: 'mine', attempts: 2 }] });
  expect(other.status).toBe('queued');
  expect(ledger.calls().map(({ label }) => label)).toEqual(['mine', 'mine']);
});

test('with a server, run uses it, and its exit code tells how the run stands', async () => {
  const { project, ledger } = await projectForTest();
  const { api } = await startEmbedded(project);
  await project.write('fails.json', chain(node('fails', 'effect', { fail: 9, label: '\u001b[2J' })));
  await project.write('gated.json', chain(node('gated', 'effect', {}, { requires_approval: true })));
  await project.write('typo.json', chain(node('typo', 'efect')));
  await project.write('held.json', chain(node('held', 'effect', { hold: 'never' })));

  const failed = await project.run(['run', 'fails.json']);
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/failed at fails: /) });
  expect(failed.stderr).not.toContain('\u001b');
  expect(await project.run(['run', 'gated.json'])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/belay items approve/),
  });
  for (const args of [
    ['run', 'typo.json'],
    ['validate', '--live', 'typo.json'],
  ]) {
    expect(await project.run(args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/typo\.json:8:15: .*Did you mean "effect"/s),
    });
  }
  expect((await project.run(['validate', 'typo.json'])).code).toBe(0);

  const detached = await project.run(['run', 'gated.json', '--detach']);
  expect((await api.settled(detached.stdout.trim())).status).toBe('waiting');

  const interrupted = project.spawn(['run', 'held.json']);
  await eventually(() => expect(ledger.calls('held')).toHaveLength(1));
  expect(await interrupted.stop('SIGINT')).toMatchObject({ code: 1, stderr: expect.stringMatching(/was cancelled/) });
});

test('on a terminal, run asks about each work item', async () => {
  const { project, ledger } = await projectForTest();
  const gated = (id) => node(id, 'effect', {}, { requires_approval: true });
  await project.write('gated.json', chain(gated('first'), gated('second'), gated('third')));
  const terminal = project.spawnOnTerminal(['run', 'gated.json']);

  await terminal.printed(/first: Call ledger.effect.*Approve\?/s);
  terminal.type('y\n');
  await terminal.printed(/second: Call.*Approve\?/s);
  terminal.type('e\n');
  await terminal.printed(/as JSON/);
  terminal.type('{"label": "edited"}\n');
  await terminal.printed(/third: Call.*Approve\?/s);
  terminal.type('n\n');
  await terminal.printed(/Reason/);
  terminal.type('too dear\n');

  expect(await terminal.finished).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/admin rejected the call to ledger.effect: too dear/),
  });
  expect(ledger.calls().map(({ label }) => label)).toEqual(['first', 'edited']);
});

test('run asks about waits that follow one another, lie in a child, or stand beside a sleep', async () => {
  const { project } = await projectForTest({ settings: { workflows: ['flows'] } });
  const ask = (id, more = {}) => ({ id, type: 'approval', prompt: `${id}?`, ...more });
  await project.write('flows/child.json', steps('child', ask('third'), ask('fourth')));
  const branches = [ask('fifth'), { id: 'nap', type: 'sleep', duration: '1h' }];
  await project.write(
    'parent.json',
    steps(
      'parent',
      ask('first'),
      ask('second'),
      { id: 'child', type: 'workflow', workflow_id: 'child' },
      { id: 'race', type: 'parallel', wait: 'any', branches },
      ask('ignored', { timeout: 1, on_timeout: 'last' }),
      { id: 'last', type: 'halt', reason: 'How many?', schema: { type: 'integer' } },
      { id: 'done', type: 'end', result: 'got $response' },
    ),
  );
  const terminal = project.spawnOnTerminal(['run', 'parent.json']);

  for (const name of ['first', 'second', 'third', 'fourth', 'fifth']) {
    await terminal.printed(new RegExp(`${name}\\?.*Approve\\?`, 's'));
    terminal.type('y\n');
  }
  await terminal.printed(/How many\?.*Your answer/s);
  terminal.type('lots\n');
  await terminal.printed(/Your answer.*Your answer/s);
  terminal.type('4\n');

  expect(await terminal.finished).toMatchObject({ code: 0, stdout: expect.stringContaining('"got 4"') });
});
