import { deepEqual, equal } from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { VERSION } from '@belay/platform/this-package';
import { startPostgres } from '@belay/testkit';
import { openProject, query, startEmbedded } from '../stack.ts';
import { dumpDatabase } from './dump-database.ts';
import { RUNS, STORED } from './stored-runs.ts';

// `npm run record:stored`: leaves runs at every stage, kills Belay, and keeps what it had stored.
const folder = join(STORED, VERSION);
if (existsSync(folder)) {
  console.error(`${folder} exists. If ${VERSION} has not been released, delete that folder and run this again.`);
  process.exit(1);
}

const postgres = await startPostgres();
process.env.BELAY_TEST_POSTGRES_URL = postgres.url;
const { project, ledger, database, dispose } = await openProject({ settings: { workflows: ['workflows'] } });
try {
  await cp(join(import.meta.dirname, 'workflows'), join(project.dir, 'workflows'), { recursive: true });
  const { api, worker } = await startEmbedded(project);
  for (const run of RUNS) await bringToStage(api, run);
  await belay('lock');
  const { key } = await api.ok('POST', '/keys', { name: 'stored', scopes: ['read', 'approve'] });
  await worker.process.stop('SIGKILL');

  deepEqual(
    await query(database, 'SELECT count(*)::int FROM snapshots'),
    [{ count: 3 }],
    'Each format needs a snapshot. Raise the padding.',
  );
  for (const name of ['workflows', 'belay.lock'])
    await cp(join(project.dir, name), join(folder, name), { recursive: true });
  await writeFile(join(folder, 'database.sql'), await dumpDatabase(database));
  await writeFile(join(folder, 'key-of-this-dump.txt'), `${key}\n`);
  console.log(`Recorded ${folder}.`);
} finally {
  await dispose();
  await postgres.stop();
}

async function belay(...words: string[]) {
  const { code, stdout, stderr } = await project.run(words);
  equal(code, 0, stderr);
  return stdout;
}

async function bringToStage(api, { format, stage, name }) {
  const reached = async (step) => {
    for (let tries = 0; tries < 600 && ledger.calls(`${name} ${step}`).length === 0; tries++) await sleep(50);
    equal(ledger.calls(`${name} ${step}`).length, 1, `The run "${name}" did not reach ${step}.`);
  };
  // A large result makes the worker write a snapshot, so that both ways of restoring a run are stored.
  const input = { run: name, padding: stage === 'looking' ? 3_000_000 : 1 };
  const { id } = await api.ok('POST', '/runs', {
    workflow_id: format,
    input,
    ...(format === 'guide' && { job: 'finish' }),
  });
  await reached('look');
  if (stage === 'looking') return;
  ledger.release(`${name} look`);
  equal((await api.settled(id)).status, 'waiting');
  if (stage === 'waiting') return;
  await api.answer((await api.items(id))[0], { approved: true });
  await reached('pay');
  if (stage === 'paying') return;
  ledger.release(`${name} pay`);
  equal((await api.settled(id)).status, 'completed');
  await project.write(`workflows/${format}.test.yaml`, await belay('test', '--from-run', id));
}
