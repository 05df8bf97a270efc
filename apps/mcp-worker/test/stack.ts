import { createConnectors, Intake } from '@belay/connectors';
import type { RunRecord } from '@belay/engine';
import { soloMessaging } from '@belay/queue';
import { PlanCache, type RunKey, repeat, Signals } from '@belay/runtime';
import { createLedger } from '@belay/testkit';
import type { Block, Json } from '@belay/workflow-model';
import { afterAll, onTestFinished } from 'vitest';
import { CANCEL } from '../../../packages/store/test/support/commits.ts';
import { planOf } from '../../../packages/store/test/support/plans.ts';
import { openTestStore } from '../../../packages/store/test/support/test-store.ts';
import { until } from '../../../packages/store/test/support/until.ts';
import { ChildRuns } from '../src/children/child-runs.ts';
import { RunWorker } from '../src/driver/run-worker.ts';
import { WorkerContext } from '../src/worker-context.ts';

const ignore = () => undefined;
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

// No renewal comes within a test unless it asks for one, so none can cover for a lost wake-up.
const LEASE_MS = 600_000;
const UNWATCHED = { committed: ignore, end: ignore };

/** A worker's context, with limits that no test reaches unless it sets them. */
export function contextOf({ store, plans, signals, bus, connector, children }, options = {}) {
  const { maxRuns = 10, mostRecoveries = 3, secrets = [], servers = new Map(), pools = ['default'] } = options;
  const { maxCallsPerServer = 1000, memoryBytes = 1e9, intake = new Intake() } = options;
  const settings = {
    secrets,
    secretLists: { secrets: [], notSecrets: [] },
    servers,
    services: new Map(),
    agents: new Map(),
    guides: { judge: 'human' },
    limits: { activations: 1e9, resultBytes: 1e6, runBytes: 1e9, callTimeoutMs: 600_000, recoveries: mostRecoveries },
    worker: { pools, maxRuns, maxCallsPerServer, memoryBytes, leaseMs: LEASE_MS, cancelGraceMs: 600_000 },
  };
  const { telemetry = { watchLease: () => UNWATCHED, watchCall: () => UNWATCHED } } = options;
  const journal = options.store ?? store.journal;
  return new WorkerContext(
    settings,
    journal,
    store.runs,
    plans,
    signals,
    bus,
    connector,
    children,
    null,
    logger,
    telemetry,
    intake,
  );
}

/** One ledger server for a file's tests, which keep apart by their labels. */
export async function ledgerForFile() {
  const ledger = createLedger();
  const { url } = await ledger.serve();
  const server = { transport: { kind: 'http', url, headers: {} }, trustAnnotations: true, tools: new Map() } as const;
  const servers = new Map([['ledger', server]]);
  const connector = createConnectors({
    intake: new Intake(),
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
export async function startStack({ connector }, serverUrl?: string) {
  const db = await openTestStore(serverUrl);
  onTestFinished(() => db.close());
  const { journal } = db;
  const { queue, bus } = soloMessaging(logger);
  const plans = new PlanCache(db.store.plans);
  const signals = new Signals(journal, queue, bus, logger);
  // What a scheduler does for timers and expired leases.
  const sweeping = repeat('Sweeping', 50, logger, async () => {
    await queue.add(await journal.sweep({ states: ['parked', 'leased', 'ready'], overdueMs: 0, limit: 100 }));
    return false;
  });
  onTestFinished(() => sweeping.stop());

  const untilState = (run: RunKey, state: string) => until(() => db.row(run).then((row) => row.state === state && row));

  return {
    ...db,
    bus,
    queue,
    untilState,
    startWorker(options = {}) {
      const { runs, workflows } = db.store;
      const limits = { childDepth: 16, inputBytes: 1e6 };
      const children = new ChildRuns({ limits }, journal, runs, options.workflows ?? workflows, plans, signals, {
        roots: null,
      });
      const prepare = (target, ...rest) => (target.kind === 'workflow' ? children : connector).prepare(target, ...rest);
      const hints = options.bus ?? bus;
      const parts = { store: db.store, plans, signals, bus: hints, connector: { ...connector, prepare }, children };
      const context = contextOf(parts, options);
      const worker = new RunWorker(context);
      hints.subscribe(({ type, runId }) => type === 'signalled' && worker.checkInbox(runId));
      queue.consume((wake) => worker.take(wake));
      onTestFinished(() => worker.stop(0).then(() => context.giveUp()));
      return worker;
    },
    async launch(root: Block, env?: string[], { namespace = 'default', input = '{}' } = {}) {
      const run = await db.createRun({
        namespace,
        input,
        planHash: await plans.save(namespace, planOf(root, env), ''),
      });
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
