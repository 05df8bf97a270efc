import { Connectors } from '@belay/connectors';
import { Readiness } from '@belay/platform';
import { DEFAULT_POOL, poolOf, ToolRelay, WakeQueue } from '@belay/runtime';
import type { Json } from '@belay/workflow-model';
import { type BeforeApplicationShutdown, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { RunWorker } from './driver/run-worker.ts';
import { PoolWorker } from './pools/pool-worker.ts';
import { WorkerContext } from './worker-context.ts';

/** Starts and stops a worker's work: driving runs, making pooled calls, and listing tools for the gateways. */
@Injectable()
export class WorkerService implements OnApplicationBootstrap, BeforeApplicationShutdown {
  #stopConsuming: (() => Promise<void>) | undefined;

  constructor(
    private readonly context: WorkerContext,
    private readonly runWorker: RunWorker,
    private readonly poolWorker: PoolWorker,
    private readonly connectors: Connectors,
    private readonly queue: WakeQueue,
    private readonly toolRelay: ToolRelay,
    readiness: Readiness,
  ) {
    readiness.add('leases', () => runWorker.checkRenewals());
    if (poolWorker.hasServers) readiness.add('pools', async () => poolWorker.checkRenewals());
  }

  async onApplicationBootstrap(): Promise<void> {
    const { servers, worker } = this.context.settings;
    await this.toolRelay.answerFrom(
      {
        listTools: async (...wanted) => this.#masked(await this.connectors.listTools(...wanted)),
        requestContent: async (request) => this.#masked(await this.connectors.requestContent(request)),
      },
      (server) => worker.pools.includes(poolOf(servers.get(server))),
    );
    this.poolWorker.start();
    if (worker.pools.includes(DEFAULT_POOL))
      this.#stopConsuming = this.queue.consume(
        (wake) => this.runWorker.take(wake),
        (wake) => this.runWorker.hasRoom(wake),
      );
  }

  /** Servers are closed only after the drain, so that a deploy creates no unknown outcomes. */
  async beforeApplicationShutdown(): Promise<void> {
    const { logger, settings } = this.context;
    const { drainMs } = settings.worker;
    logger.info({}, 'Draining: no new call is started, and those in flight get time to finish');
    const drained = Promise.all([
      this.runWorker.stop(drainMs),
      this.poolWorker.stop(drainMs),
      this.connectors.drain(drainMs),
    ]);
    await Promise.all([this.#stopConsuming?.(), drained.finally(() => this.context.giveUp())]);
    await this.connectors.close();
  }

  #masked<Answer>(answer: Answer): Answer {
    const plain: Json = JSON.parse(JSON.stringify(answer));
    const masked: Answer = JSON.parse(JSON.stringify(this.context.secrets.value(plain)));
    return masked;
  }
}
