import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Project } from '@belay/testkit';
import { isWorkflowFileName } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { chain, node } from './stack.ts';

const EXAMPLES = join(import.meta.dirname, '../examples');
const PAY = chain(node('pay', 'effect'));
const PAID = { name: 'pays', mocks: { pay: { result: 1 } }, expect: { output: { pay: 1 } } };

async function projectWith(cases, settings = {}) {
  const project = await Project.create(settings);
  await project.write('flows/pay.json', PAY);
  await project.write('flows/pay.test.yaml', { workflow: './pay.json', cases });
  return project;
}

test('every shipped example has a test file, whose cases pass and reach every step', async () => {
  const workflows = (await readdir(EXAMPLES, { recursive: true })).filter(
    (file) =>
      isWorkflowFileName(file) &&
      !/(^|\/)(\.|workspace\/|node_modules\/|belay\.yaml$|package\.json$)|\.openapi\.yaml$/.test(file),
  );
  const project = await Project.create();
  const files = [];
  for (const name of await readdir(EXAMPLES)) {
    const settings = join(EXAMPLES, name, 'belay.yaml');
    const config = existsSync(settings) ? ['--config', settings] : [];
    const { stdout, code } = await project.run(['test', join(EXAMPLES, name), '--json', ...config]);
    expect(code, stdout).toBe(0);
    files.push(...JSON.parse(stdout).files);
  }
  expect(files.map(({ file }) => file)).toEqual(
    expect.arrayContaining(workflows.map((file) => join(EXAMPLES, file.replace(/\.\w+$/, '.test.yaml')))),
  );
  expect(files.flatMap(({ cases }) => cases.flatMap(({ problems }) => problems))).toEqual([]);
  expect(files.flatMap(({ errors, unreached }) => [...errors, ...unreached])).toEqual([]);
});

test('a failed case exits with 1, and is shown with its place, also in JUnit', async () => {
  const project = await projectWith([PAID, { ...PAID, name: 'a <b> & \u0000"c"', expect: { output: { pay: 2 } } }]);
  await project.write('node_modules/other/x.test.yaml', 'not: ours');
  const { code, stdout } = await project.run(['test', '--junit', 'out/report.xml']);
  expect(stdout).toMatch(/ok {3}pays\n {2}FAIL .*\n +flows\/pay.test.yaml:\d+:\d+\n +output.pay: expected 2, got 1/);
  expect([code, stdout.trim().split('\n').at(-1)]).toEqual([1, '1 passed, 1 failed']);
  const xml = await readFile(join(project.dir, 'out/report.xml'), 'utf8');
  expect(xml).toContain('<testsuites name="belay" tests="2" failures="1" errors="0"');
  expect(xml).toContain('<testcase name="a &#60;b&#62; &#38; \\u0000&#34;c&#34;"');
});

test('a file that cannot be used exits with 2, and the others still run', async () => {
  const project = await projectWith([PAID]);
  await project.write('lost.test.yaml', { workflow: './gone.yaml', cases: [PAID] });
  const { code, stdout, stderr } = await project.run(['test']);
  expect([code, stdout]).toEqual([2, expect.stringContaining('1 passed, 0 failed, 1 file not run')]);
  expect(stderr).toMatch(/lost.test.yaml:2:.*Cannot read gone.yaml/s);
  expect(await (await Project.create()).run(['test'])).toMatchObject({ code: 2 });
});

test("belay.yaml's gates hold", async () => {
  const mcp_servers = { ledger: { command: 'never-started', tools: { effect: { requires_approval: true } } } };
  const project = await projectWith([{ name: 'waits', expect: { status: 'waiting', calls: [] } }], { mcp_servers });
  expect(await project.run(['test', 'flows/pay.json'])).toMatchObject({ code: 0 });
});

test('validate checks a test file as one, and run says what it is', async () => {
  const project = await projectWith([PAID]);
  await project.write('flows/typo.test.yaml', { workflow: './pay.json', cases: [{ ...PAID, mocks: { pya: [] } }] });
  const { stdout } = await project.run(['validate', 'flows/pay.test.yaml', 'flows/typo.test.yaml']);
  expect(stdout).toBe('flows/pay.test.yaml: valid\nflows/typo.test.yaml: 1 error\n');
  expect((await project.run(['run', 'flows/pay.test.yaml'])).stderr).toContain('This is a test file');
});

test("a search for tests stays out of every namespace's workspace, where runs can write", async () => {
  const project = await projectWith([PAID]);
  for (const folder of ['workspace', 'workspace.namespaces/other'])
    await project.write(`${folder}/a.test.yaml`, 'a: b');
  const { code, stdout } = await project.run(['test', '--json']);
  expect([code, JSON.parse(stdout).files.map(({ file }) => file)]).toEqual([0, ['flows/pay.test.yaml']]);
});
