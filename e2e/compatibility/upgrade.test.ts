import { readFile } from 'node:fs/promises';
import { serveOnLoopback } from '@belay/testkit';
import { afterAll, expect, test } from 'vitest';
import { eventually, openProject, query, startEmbedded } from '../stack.ts';

let paid = 0;
const bank = await serveOnLoopback((_, response) => response.end(String(++paid)));
const { project, ledger, database, dispose } = await openProject({
  settings: { services: { Bank: { url: bank.url } } },
});
afterAll(() => dispose().then(bank.close));
await query(database, await readFile(new URL('failed-calls-0.1.0.sql', import.meta.url), 'utf8'));
const { api, worker } = await startEmbedded(project);
const stored = async (workflow) => (await api.ok('GET', `/runs?workflow_id=${workflow}`)).at(-1);

async function expectQuestion(id) {
  await eventually(async () => expect(await api.items(id)).toMatchObject([{ kind: 'unknown_outcome' }]));
  expect([ledger.calls(), paid]).toEqual([[], 0]);
}

test.each(['unavailable', 'rpc-error', 'service-error'])(
  'the retry of a run that 0.1.0 failed without proof asks before it calls again (%s)',
  async (workflow) => {
    const { id, status } = await stored(workflow);
    expect(status).toBe('failed');
    await expectQuestion((await api.ok('POST', `/runs/${id}/retry`, {})).id);
  },
);

test('a step that 0.1.0 was about to try again asks instead', async () => {
  await expectQuestion((await stored('between')).id);
});

test("a run under way keeps its meaning, and a new run of the same revision gets today's rules", async () => {
  const old = await stored('times');
  const fresh = await api.ok('POST', '/runs?wait=30', { workflow_id: 'times', input: old.input });
  const ends = [];
  for (const { id } of [old, fresh]) {
    await api.answer((await api.items(id))[0], 'Yes');
    const { output, revision } = await api.settled(id);
    ends.push([output, revision]);
  }
  expect(ends).toEqual([
    ['earlier', 1],
    ['later', 1],
  ]);
});

test('a run that no worker can take shows on the run, in the log and in /readyz, and holds up no other', async () => {
  const launch = () => api.ok('POST', '/runs?wait=30', { workflow_id: 'times', input: { at: '2030-01-01' } });
  const { id } = await launch();
  await query(database, 'UPDATE runs SET semantics = 99 WHERE id = $1', id);
  await api.answer((await api.items(id))[0], 'Yes');

  await worker.process.printed(new RegExp(`No worker of this version.*${id}`));
  expect(await api.ok('GET', '/readyz')).toMatchObject({ status: 'degraded', alerts: ['stranded_runs'] });
  expect((await api.ok('GET', `/runs/${id}`)).warning).toContain('semantics version 99');
  expect((await launch()).status).toBe('waiting');

  await query(database, 'UPDATE runs SET semantics = 1 WHERE id = $1', id);
  expect(await api.settled(id)).toMatchObject({ status: 'completed' });
  await eventually(async () => expect((await api.ok('GET', '/readyz')).status).toBe('ok'));
});

test('saving the text that 0.1.0 registered adds no revision', async () => {
  const { source } = await api.ok('GET', '/workflows/times');
  expect((await api.ok('PUT', '/workflows/times', source)).revision).toBe(1);
});
