import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ModelReply, Project, startModelMock } from '@belay/testkit';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { chain, projectForTest } from './stack.ts';

const mock = await startModelMock();
afterAll(() => mock.close());

async function projectWith(models: object) {
  const project = await Project.create({ models });
  onTestFinished(() => project.dispose());
  return project;
}

test('a graph has the agent server write a file, through a rate limit and a cut stream', async () => {
  const failedAttempts: ModelReply[] = [{ status: 429 }, { text: 'Half of this is lost.', cut: 'break' }];
  mock.script(() => failedAttempts.shift() ?? '```sh\necho hello\n```');
  const project = await projectWith(mock.settings);
  const workflow = chain(
    { id: 'write', type: 'mcp_call', mcp_server: 'agent', tool: 'code', params: { spec: 'Greet', language: 'sh' } },
    {
      id: 'save',
      type: 'mcp_call',
      mcp_server: 'file_tools',
      tool: 'write_file',
      params: { path: 'a.sh', content: '${write.code}' },
    },
  );

  const { stdout } = await project.run(['run', await project.write('a.json', workflow), '--json']);

  const run = JSON.parse(stdout);
  expect(run).toMatchObject({ status: 'completed', usage: { input_tokens: 10, output_tokens: 5 } });
  expect(run.steps[0].attempts).toBe(3);
  expect((await project.run(['runs', 'show', run.id])).stdout).toContain('Tokens: 10 in, 5 out');
  expect(await readFile(join(project.dir, 'workspace/a.sh'), 'utf8')).toBe('echo hello');

  mock.script(() => `echo ${mock.key}`);
  const leaky = await project.run(['run', 'a.json', '--json']);
  expect(JSON.parse(leaky.stdout).error).toMatchObject({ code: 'masked_value', step: 'save' });
  expect(leaky.stdout + leaky.stderr).not.toContain(mock.key);
});

test("a process that makes calls does not start without the default model's key, and one that only reads does", async () => {
  const { project } = await projectForTest({
    settings: { models: { default: 'zai', providers: { zai: { base_url: mock.url } } } },
  });
  for (const command of [['up'], ['items', 'approve', 'any']])
    expect(await project.run(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('ZHIPU_API_KEY') });
  expect(await project.run(['runs', 'list', '--json'])).toMatchObject({ code: 0, stdout: '[]\n' });
});
