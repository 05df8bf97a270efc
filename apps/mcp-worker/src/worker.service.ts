import { type Connectors, createConnectors } from '@belay/connectors';
import { Infrastructure } from '@belay/platform';
import { ChildRuns, PlanCache, RunWorker, type ServerTools, Signals, withSkills } from '@belay/runtime';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { skillServices } from './skill-services.ts';

@Injectable()
export class WorkerService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  readonly #connectors: Connectors;
  readonly #worker: RunWorker;
  #stopConsuming: (() => Promise<void>) | undefined;

  constructor(
    private readonly infrastructure: Infrastructure,
    plans: PlanCache,
    signals: Signals,
  ) {
    const { settings, stores, bus, logger, secrets } = infrastructure;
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
      logger,
    });
    this.#worker = new RunWorker({
      store: stores.journal,
      plans,
      signals,
      bus,
      connector: withSkills(this.#connectors, skillServices(infrastructure, plans)),
      logger,
      secrets,
      env,
      children: new ChildRuns({ stores, plans, signals, deepest: limits.childDepth, inputBytes: limits.inputBytes }),
      limits: {
        activations: limits.activations,
        valueBytes: limits.resultBytes,
        runBytes: limits.runBytes,
        cancelGraceMs: worker.cancelGraceMs,
      },
      judge: settings.guides.judge,
      callTimeoutMs: limits.callTimeoutMs,
      mostRecoveries: limits.recoveries,
      maxRuns: worker.maxRuns,
      leaseMs: worker.leaseMs,
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    const { bus, queue, secrets } = this.infrastructure;
    await bus.answerFrom({
      listTools: async (server, namespace) => {
        const listing: ServerTools = JSON.parse(
          secrets.text(JSON.stringify(await this.#connectors.listTools(server, namespace))),
        );
        return listing;
      },
    });
    this.#stopConsuming = queue.consume((wake) => this.#worker.take(wake));
  }

  /** Servers are closed only after the drain, so that a deploy creates no unknown outcomes. */
  async beforeApplicationShutdown(): Promise<void> {
    this.infrastructure.logger.info({}, 'Draining: no new call is started, and those in flight get time to finish');
    await Promise.all([this.#stopConsuming?.(), this.#worker.stop(this.infrastructure.settings.worker.drainMs)]);
    await this.#connectors.close();
  }
}
