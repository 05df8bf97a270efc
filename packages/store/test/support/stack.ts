import { createConnectors } from '@belay/connectors';
import type { RunRecord } from '@belay/engine';
import { soloMessaging } from '@belay/queue';
import { ChildRuns, PlanCache, PoolWatch, type RunKey, RunWorker, SecretMask, Signals, Sweeper } from '@belay/runtime';
import { createLedger } from '@belay/testkit';
import type { Block, Json } from '@belay/workflow-model';
import { afterAll, onTestFinished, vi } from 'vitest';
import { CANCEL } from './commits.ts';
import { planOf } from './plans.ts';
import { openTestStore } from './test-store.ts';
import { until } from './until.ts';

type WorkerOptions = ConstructorParameters<typeof RunWorker>[0];

const ignore = () => undefined;
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const SETTINGS = {
  logger,
  secrets: new SecretMask([]),
  env: {},
  limits: { activations: 1e9, valueBytes: 1e6, runBytes: 1e9, cancelGraceMs: 600_000 },
  callTimeoutMs: 600_000,
  judge: 'human',
  mostRecoveries: 3,
  maxRuns: 10,
  // No renewal comes within a test unless it asks for one, so none can cover for a lost wake-up.
  leaseMs: 600_000,
};

/** One ledger server for a file's tests, which keep apart by their labels. */
export async function ledgerForFile() {
  const ledger = createLedger();
  const { url } = await ledger.serve();
  const server = { transport: { kind: 'http', url, headers: {} }, trustAnnotations: true, tools: new Map() } as const;
  const servers = new Map([['ledger', server]]);
  const connector = createConnectors({
    connectedRuns: 10,
    version: '0.0.0',
    servers,
    services: new Map(),
    agents: new Map(),
    models: { moderation: 'openai', aliases: new Map(), providers: new Map(), zaiModel: 'glm-4' },
    agentTurns: 10,
    toolResultBytes: 2 ** 16,
    allow: { hosts: [], env: [] },
    env: {},
    projectDir: ledger.dir,
    workspace: ledger.dir,
    resultBytes: 1e6,
    logger,
  });
  afterAll(() => connector.close().then(() => ledger.dispose()));
  return {
    ...ledger,
    connector,
    untilCalled: (label: string) => until(() => ledger.calls(label).length > 0),
    eventsOf: (label: string) => ledger.entries().flatMap((entry) => (entry.label === label ? [entry.event] : [])),
  };
}

/** A database with a sweeper, for one test. Wakes go to the worker that was started last. */
export async function startStack({ connector }: Pick<WorkerOptions, 'connector'>, serverUrl?: string) {
  const db = await openTestStore(serverUrl);
  onTestFinished(() => db.close());
  const { journal } = db;
  const { queue, bus } = soloMessaging();
  const plans = new PlanCache(db.store.plans);
  const signals = new Signals(journal, queue, bus, logger);
  const sweeper = new Sweeper({
    store: journal,
    queue,
    logger,
    pools: new PoolWatch(db.store.pools, signals, []),
    leaseMs: SETTINGS.leaseMs,
  });
  sweeper.start();
  onTestFinished(() => sweeper.stop());

  const untilState = (run: RunKey, state: string) => until(() => db.row(run).then((row) => row.state === state && row));

  return {
    ...db,
    bus,
    queue,
    untilState,
    startWorker(options: Partial<WorkerOptions> = {}) {
      const children = new ChildRuns({ stores: db.store, plans, signals, deepest: 16, inputBytes: 1e6 });
      const worker = new RunWorker({
        ...SETTINGS,
        children,
        store: journal,
        plans,
        signals,
        bus,
        connector,
        ...options,
      });
      queue.consume((wake) => worker.take(wake));
      onTestFinished(() => worker.stop(0));
      return worker;
    },
    async launch(root: Block, env?: string[]) {
      const run = await db.createRun({ planHash: await plans.save('default', planOf(root, env), '') });
      signals.wakeNew(run);
      return run;
    },
    async ending(run: RunKey) {
      const { status, output, error } = await untilState(run, 'ended');
      return { status, output: JSON.parse(output), error: JSON.parse(error) };
    },
    async records(run: RunKey): Promise<RunRecord[]> {
      return (await db.rowsIn('journal', run)).flatMap(({ records }) => JSON.parse(records));
    },
    untilItem: (run: RunKey) => until(async () => (await db.rowsIn('work_items', run)).at(-1)),
    cancel: (run: RunKey) => signals.send(run, CANCEL),
    answer(run: RunKey, item: { id: string; number: number; request: string }, output: Json) {
      const { path } = JSON.parse(item.request);
      const event = { type: 'item_answered', path, item: item.number, output, by: 'ann', at: Date.now() } as const;
      return signals.send(run, event, { id: item.id, status: 'completed', output: JSON.stringify(output), by: 'ann' });
    },
  };
}

/** Moves the clock that leases and fair shares are measured by. */
export function skipAhead(ms: number) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}
