import { createHmac, randomUUID } from 'node:crypto';
import { rename, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiAt, eventually, projectForTest, query, startEmbedded, steps } from './stack.ts';

const HOOK = 'a-secret-that-signs-deliveries';
const triggered = (id) => ({
  ...steps(id, { id: 'done', type: 'end' }),
  triggers: [{ cron: '0 0 1 1 *', catch_up: 'all' }, { webhook: { secret: '${env:HOOK}' } }],
});

/** The workflows whose schedules are due some day, once it is checked that just their webhooks take deliveries. */
async function firing(api) {
  const workflows = await api.ok('GET', '/workflows');
  for (const { id, next_fire_at: next } of workflows) {
    const body = JSON.stringify({ nonce: randomUUID() });
    const headers = { 'x-hub-signature-256': `sha256=${createHmac('sha256', HOOK).update(body).digest('hex')}` };
    expect([id, (await api.send('POST', `/hooks/${id}`, body, headers)).status]).toEqual([id, next ? 202 : 404]);
  }
  return workflows.filter(({ next_fire_at: next }) => next !== null).map(({ id }) => id);
}

const untilFiring = (api, ...ids: string[]) => eventually(async () => expect(await firing(api)).toEqual(ids));
const missTicks = (database, id) =>
  query(
    database,
    "UPDATE schedules SET next_fire_at = '2020-01-01Z', due_at = due_at - interval '9 years' WHERE workflow_id = $1",
    id,
  );
const ticks = (database) => query(database, "SELECT workflow_id FROM runs WHERE started_by = 'cron trigger'");

test("a folder's triggers stop when their file goes or takes another id, and start again when it is back", async () => {
  const { project, database } = await projectForTest({ env: { HOOK }, settings: { workflows: ['flows', 'more'] } });
  const path = (name) => join(project.dir, name);
  for (const id of ['broken', 'edited', 'moved', 'old', 'pushed', 'removed', 'saved'])
    await project.write(`flows/${id}.json`, triggered(id));
  await project.write('more/whole.json', triggered('whole'));
  const { api, worker: server } = await startEmbedded(project);

  await api.ok('PUT', '/workflows/edited?trusted=true', { ...triggered('edited'), description: 'Edited.' });
  await project.write('flows/broken.json', '{');
  await rename(path('flows/moved.json'), path('flows/elsewhere.json'));
  await project.write('flows/old.json', triggered('new'));
  for (const name of ['flows/edited.json', 'flows/pushed.json', 'flows/removed.json', 'flows/saved.json', 'more'])
    await rm(path(name), { recursive: true });
  await server.process.printed(/No file publishes the workflow old/);
  await project.write('flows/saved.json', triggered('saved'));
  await untilFiring(api, 'broken', 'edited', 'moved', 'new', 'saved');

  await missTicks(database, 'removed');
  await project.write('flows/removed.json', triggered('removed'));
  await project.write('more/whole.json', triggered('whole'));
  await api.ok('PUT', '/workflows/pushed?trusted=true', (await api.ok('GET', '/workflows/pushed')).source);
  await untilFiring(api, 'broken', 'edited', 'moved', 'new', 'pushed', 'removed', 'saved', 'whole');
  const back = await api.ok('GET', '/workflows/removed');
  expect([back.revision, Date.parse(back.next_fire_at) > Date.now(), await ticks(database)]).toEqual([1, true, []]);
  expect(server.process.stderr.match(/(?<=No file publishes the workflow )\w+/g)?.toSorted()).toEqual([
    'old',
    'pushed',
    'removed',
    'whole',
  ]);
});

test('what went while Belay was stopped fires no more, unless it is only unreadable or another gateway has it', async () => {
  const { project, database } = await projectForTest({
    env: { HOOK },
    settings: { workflows: ['flows', 'dropped'] },
  });
  for (const id of ['broken', 'removed']) await project.write(`flows/${id}.json`, triggered(id));
  await project.write('dropped/dropped.json', triggered('dropped'));
  await project.write('flows/shut/shut.json', triggered('shut'));
  await (await project.serve('gateway')).process.stop('SIGKILL');

  await project.write('flows/broken.json', '{');
  for (const name of ['flows/removed.json', 'flows/shut']) await rm(join(project.dir, name), { recursive: true });
  // A link to itself cannot be read, even by root.
  await symlink('shut', join(project.dir, 'flows/shut'));
  await project.write('belay.yaml', 'workflows: [flows]');
  await missTicks(database, 'removed');
  const { api } = await startEmbedded(project);
  expect(await firing(api)).toEqual(['broken', 'shut']);

  const { project: other } = await projectForTest({
    env: { HOOK, DATABASE_URL: database.url },
    settings: { workflows: ['own'] },
  });
  await other.write('own/dropped.json', triggered('dropped'));
  const second = await other.serve('gateway');
  expect(await firing(apiAt(second.url))).toEqual(['broken', 'dropped', 'shut']);
  await second.process.stop();
  await untilFiring(api, 'broken', 'shut');
  expect(await ticks(database)).toEqual([]);
});
