import { type Connectors, createConnectors } from '@belay/connectors';
import { Infrastructure, VERSION } from '@belay/platform';
import {
  ChildRuns,
  DEFAULT_POOL,
  PlanCache,
  PoolPost,
  PoolWorker,
  poolOf,
  RunWorker,
  type ServerTools,
  Signals,
  withSkills,
} from '@belay/runtime';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { skillServices } from './skill-services.ts';

@Injectable()
export class WorkerService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  readonly #connectors: Connectors;
  readonly #worker: RunWorker;
  readonly #poolWorker: PoolWorker;
  #stopConsuming: (() => Promise<void>) | undefined;

  constructor(
    private readonly infrastructure: Infrastructure,
    plans: PlanCache,
    signals: Signals,
  ) {
    const { settings, stores, queue, bus, logger, secrets } = infrastructure;
    const { limits, worker, servers, services, workspace, projectDir, allow } = settings;
    const env = { ...process.env };
    this.#connectors = createConnectors({
      servers,
      services,
      workspace,
      projectDir,
      allow,
      env,
      models: settings.models,
      agents: settings.agents,
      signHandoff: (handoff) => infrastructure.signingKeys.signHandoff(handoff),
      agentTurns: limits.agentTurns,
      toolResultBytes: limits.toolResultBytes,
      resultBytes: limits.resultBytes,
      connectedRuns: worker.maxConnectedRuns,
      pools: { served: worker.pools, others: bus },
      version: VERSION,
      logger,
    });
    const shared = {
      plans,
      signals,
      bus,
      connector: withSkills(this.#connectors, skillServices(infrastructure, plans)),
      logger,
      telemetry: infrastructure.observer,
      secrets,
      env,
      limits: {
        activations: limits.activations,
        valueBytes: limits.resultBytes,
        runBytes: limits.runBytes,
        cancelGraceMs: worker.cancelGraceMs,
      },
      callTimeoutMs: limits.callTimeoutMs,
      leaseMs: worker.leaseMs,
    };
    this.#worker = new RunWorker({
      ...shared,
      store: stores.journal,
      children: new ChildRuns({ stores, plans, signals, deepest: limits.childDepth, inputBytes: limits.inputBytes }),
      poolPost: new PoolPost(stores.pools, queue),
      judge: settings.guides.judge,
      mostRecoveries: limits.recoveries,
      maxRuns: worker.maxRuns,
    });
    infrastructure.readiness.add('leases', () => this.#worker.checkRenewals());
    this.#poolWorker = new PoolWorker({
      ...shared,
      poolStore: stores.pools,
      queue,
      servers,
      pools: worker.pools,
      maxCalls: worker.maxRuns,
      roots: infrastructure.ownRuns,
    });
    if (this.#poolWorker.hasServers)
      infrastructure.readiness.add('pools', async () => this.#poolWorker.checkRenewals());
  }

  async onApplicationBootstrap(): Promise<void> {
    const { bus, queue, secrets, settings } = this.infrastructure;
    const { pools } = settings.worker;
    await bus.answerFrom(
      {
        listTools: async (server, namespace) => {
          const listing: ServerTools = JSON.parse(
            secrets.text(JSON.stringify(await this.#connectors.listTools(server, namespace))),
          );
          return listing;
        },
      },
      (server) => pools.includes(poolOf(settings.servers.get(server))),
    );
    this.#poolWorker.start();
    if (pools.includes(DEFAULT_POOL))
      this.#stopConsuming = queue.consume(
        (wake) => this.#worker.take(wake),
        () => this.#worker.hasRoom,
      );
  }

  /** Servers are closed only after the drain, so that a deploy creates no unknown outcomes. */
  async beforeApplicationShutdown(): Promise<void> {
    this.infrastructure.logger.info({}, 'Draining: no new call is started, and those in flight get time to finish');
    const { drainMs } = this.infrastructure.settings.worker;
    await Promise.all([this.#stopConsuming?.(), this.#worker.stop(drainMs), this.#poolWorker.stop(drainMs)]);
    await this.#connectors.close();
  }
}
