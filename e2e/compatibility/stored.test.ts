import { cp, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { apiAt, eventually, openProject, query, startEmbedded } from '../stack.ts';
import { FORMATS, RUNS, STAGES, STORED } from './stored-runs.ts';

const ANSWERS = { approval: { approved: true }, unknown_outcome: { resolution: 'result', result: {} } };

describe.each(await readdir(STORED))('what version %s stored', async (version) => {
  const { project, ledger, database, dispose } = await openProject();
  afterAll(dispose);
  await cp(join(STORED, version), project.dir, { recursive: true });
  const read = (name) => readFile(join(project.dir, name), 'utf8');

  test('is migrated, and every run is finished with no repeated effect', async () => {
    await query(database, await read('database.sql'));
    for (const { name } of RUNS) for (const step of ['look', 'pay']) ledger.release(`${name} ${step}`);
    const { url } = (await startEmbedded(project)).api;
    const api = apiAt(url, (await read('key-of-this-dump.txt')).trim());
    expect((await api.ok('GET', '/workflows')).map(({ id }) => id).toSorted()).toEqual(FORMATS.toSorted());
    const runs = await Promise.all((await api.ok('GET', '/runs')).map(({ id }) => api.settled(id)));

    for (const { name, stage } of RUNS) {
      const { id } = runs.find(({ input }) => input.run === name);
      const items = await api.items(id);
      expect(
        items.map(({ kind }) => kind),
        name,
      ).toEqual(STAGES[stage].items);
      for (const item of items) expect((await api.answer(item, ANSWERS[item.kind])).status).toBe(200);
      await eventually(async () => expect((await api.settled(id)).status).not.toBe('waiting'));

      const { status, output, steps } = await api.settled(id);
      // The last call passes on the result of the first, which only the stored run knows.
      expect({ status, last: output?.last ?? output?.result }).toMatchObject({
        status: 'completed',
        last: { value: name },
      });
      expect(steps.find((step) => step.id === 'first')).toMatchObject({ attempts: 1, output: { value: name } });
      const calls = ledger.calls().filter(({ key }) => key.startsWith(id));
      expect(calls.map(({ label }) => label)).toEqual(STAGES[stage].calls.map((step) => `${name} ${step}`));
    }
  });

  test('has test files that pass', async () => {
    const { stdout } = await project.run(['test', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ passed: FORMATS.length, failed: 0 });
  });

  test('has a lock that workflows are checked against', async () => {
    await project.write('typo.yaml', (await read('workflows/graph.yaml')).replace('tool: read', 'tool: reed'));
    const files = [...FORMATS.map((format) => `workflows/${format}.yaml`), 'typo.yaml'];
    const { stdout } = await project.run(['validate', ...files, '--json']);
    expect(JSON.parse(stdout).errors).toMatchObject([{ code: 'unknown_tool', file: 'typo.yaml' }]);
  });
});
