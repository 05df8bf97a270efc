import { SEMANTICS_VERSION } from '@belay/engine';
import {
  batched,
  LATEST_STEPS,
  type NewRun,
  type Page,
  type RunFilter,
  type RunKey,
  type RunStore,
  SMALL_BYTES,
  type StoredRun,
} from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { budgetStore } from '../sql/budgets.ts';
import { createRuns, startRetry } from '../sql/create-runs.ts';
import { cutPage } from '../sql/cut-page.ts';
import { findUnnamedMask } from '../sql/find-unnamed-mask.ts';
import { listRunIds } from '../sql/list-runs.ts';
import { readEvents, readHistory } from '../sql/read-journal.ts';
import { readLiveDescendants, readRuns, readStatuses } from '../sql/read-runs.ts';
import { readSized } from '../sql/read-sized.ts';
import { createUnlessKeyHeld } from '../sql/run-keys.ts';
import { threadStore } from './thread-store.ts';

// The version is a literal rather than a parameter, so that Postgres can use the partial index with the same condition.
const STRANDED = {
  name: 'stranded-runs',
  text: `
    SELECT id AS "runId", semantics FROM runs
    WHERE semantics NOT BETWEEN 1 AND ${SEMANTICS_VERSION} AND ended_at IS NULL AND state <> 'leased' ORDER BY id LIMIT 10`,
};

/** Small runs are read in batches. A large one gets a statement of its own, so that no batch holds many of them. */
function runReader(database: Database, latest: number): RunStore['readLatest'] {
  const readSmall = batched((runs: RunKey[]) => readRuns(database, runs, { latest }, SMALL_BYTES));
  return async (run) => {
    const found = await readSmall(run);
    return readSized(async (mostBytes) => {
      if (!found || found.bytes <= SMALL_BYTES || mostBytes === SMALL_BYTES) return found;
      return (await readRuns(database, [run], { latest }, mostBytes))[0] ?? null;
    });
  };
}

export function runStore(prisma: Client, database: Database): RunStore {
  const readAlone = runReader(database, 0);
  const createInBatch = batched<NewRun, never>((runs) => createRuns(database, runs));
  const createAlone = (run: NewRun, insert: () => Promise<void>) =>
    createUnlessKeyHeld<string | null>(
      database,
      run,
      () => insert().then(() => null),
      (id) => (id === run.runId ? null : id),
    );
  return {
    // Batches that each locked several keys or queues could deadlock.
    create: (run) =>
      run.keys?.idempotencyKey || run.keys?.queue
        ? createAlone(run, () => createRuns(database, [run]))
        : createInBatch(run),
    startRetry: (run) => createAlone(run, () => startRetry(database, run)),
    get: async (run) => (await readAlone(run))?.run ?? null,
    planHash: async (run) => (await readRuns(database, [run], { latest: 0 }, 0))[0]?.run.planHash ?? null,
    status: batched((runs: RunKey[]) => readStatuses(database, runs), 1000),
    readLatest: runReader(database, LATEST_STEPS),
    readSteps: (run, first, last) =>
      readSized(async (mostBytes) => (await readRuns(database, [run], { first, last }, mostBytes))[0] ?? null),
    list: (namespace, filter) => listRuns(prisma, database, namespace, filter),
    stranded: () => database.query(STRANDED, []),
    budgets: budgetStore(database),
    threads: threadStore(database),
    hasUnnamedMask: (run) => findUnnamedMask(database, run),
    liveDescendants: (run) => readLiveDescendants(database, run),
    events: (run, fromSeq) => readEvents(database, run, fromSeq),
    history: (run, fromSeq) => readHistory(database, run, fromSeq),
    async noteUndone({ runId: id, namespace }, compensation) {
      await prisma.run.updateMany({ where: { id, namespace }, data: { compensation } });
    },
    async inheritance({ runId: id, namespace }) {
      const run = await prisma.run.findUnique({ where: { id, namespace }, select: { inheritance: true } });
      return run?.inheritance ?? null;
    },
  };
}

async function listRuns(
  prisma: Client,
  database: Database,
  namespace: string,
  filter: RunFilter,
): Promise<Page<StoredRun>> {
  const { statuses, after, limit } = filter;
  // Rows are read by id alone. Given the namespace too, Postgres may read all of one that its statistics do not know yet.
  const select = { id: true, namespace: true, createdAt: true };
  const last = after === undefined ? undefined : await prisma.run.findUnique({ where: { id: after }, select });
  if (last === null || (last && last.namespace !== namespace)) return { items: [], next: null };
  const found = await listRunIds(database, namespace, { ...filter, limit: limit + 1 }, last);
  const { items, next } = await cutPage(database, 'runs', namespace, found, limit);
  const rows = await prisma.run.findMany({
    where: { id: { in: items } },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    omit: { inheritance: true },
  });
  return { items: rows.filter(({ status }) => statuses?.includes(status) ?? true), next };
}
