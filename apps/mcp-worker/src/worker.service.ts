import { type Connectors, createConnectors } from '@belay/connectors';
import { Infrastructure } from '@belay/platform';
import { VERSION } from '@belay/platform/this-package';
import {
  ChildRuns,
  DEFAULT_POOL,
  PlanCache,
  PoolPost,
  PoolWorker,
  poolOf,
  RunWorker,
  SecretMask,
  type ServerTools,
  Signals,
  withSkills,
} from '@belay/runtime';
import { secretsOfPlan } from '@belay/settings';
import type { Json } from '@belay/workflow-model';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { skillServices } from './skill-services.ts';
import { refusingUnnamedMasks } from './unnamed-masks.ts';

@Injectable()
export class WorkerService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  readonly #connectors: Connectors;
  readonly #secrets: SecretMask;
  readonly #worker: RunWorker;
  readonly #poolWorker: PoolWorker;
  #stopConsuming: (() => Promise<void>) | undefined;

  constructor(
    private readonly infrastructure: Infrastructure,
    plans: PlanCache,
    signals: Signals,
  ) {
    const { settings, stores, queue, bus, logger } = infrastructure;
    const { limits, worker, servers, services, workspace, projectDir, allow } = settings;
    const env = { ...process.env };
    // What a worker records can reach a later call, which knows a mask by its name. So a generated key gets one too.
    const adminKey = { name: 'BELAY_ADMIN_KEY', value: settings.adminKey ?? '' };
    this.#secrets = new SecretMask([...settings.secrets, adminKey], (plan) =>
      secretsOfPlan(plan, env, settings.secretLists),
    );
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
      connector: withSkills(refusingUnnamedMasks(this.#connectors, stores.runs), skillServices(infrastructure, plans)),
      logger,
      telemetry: infrastructure.observer,
      secrets: this.#secrets,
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
    const { bus, queue, settings } = this.infrastructure;
    const { pools } = settings.worker;
    await bus.answerFrom(
      {
        listTools: async (server, namespace) => {
          const listed: Json = JSON.parse(JSON.stringify(await this.#connectors.listTools(server, namespace)));
          const listing: ServerTools = JSON.parse(JSON.stringify(this.#secrets.value(listed)));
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
