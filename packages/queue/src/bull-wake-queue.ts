import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, repeat, type Wake, type WakeQueue, within } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { type BackendFactory, type IQueueBackend, Queue, Worker } from 'bullmq';
import { SERVER_TIMEOUT_MS, START_TIMEOUT_MS } from './messaging.ts';

const NAME = 'wakes';
/**
 * How many jobs a worker takes at once. A job ends as soon as its run is claimed, so this does not limit the number of
 * runs.
 */
const CONCURRENCY = 32;

const RETRY_MS = 500;

/** BullMQ pauses only after a refused connection. After any other error it would ask for a job again at once, for ever. */
class PausingWorker<Data, Connection> extends Worker<Data, void, string, IQueueBackend, number, Connection> {
  protected override async moveToActive(token: string, name?: string) {
    try {
      return await super.moveToActive(token, name);
    } catch (error) {
      await sleep(RETRY_MS, undefined, { ref: false });
      throw error;
    }
  }
}

export interface Backend<Connection> {
  readonly factory: BackendFactory<IQueueBackend, Connection>;
  readonly producer: Connection;
  /** Called once for each queue that this process takes jobs from. */
  readonly consumer: () => Connection;
  /** How long a consumer waits to be told of a job, before it asks for one. */
  readonly waitSeconds: number;
  readonly prefix?: string;
}

export interface OpenWakeQueue extends WakeQueue {
  close(): Promise<void>;
}

/** Wakes and pooled calls as BullMQ jobs, on either of its backends. A job carries ids only, is tried once, and is then removed. */
export async function openWakeQueue<Connection>(backend: Backend<Connection>, logger: Logger): Promise<OpenWakeQueue> {
  const { factory, prefix } = backend;
  const report = (error: unknown) => logger.debug({ reason: messageOf(error) }, 'The queue reported an error');
  const open = <Data>(name: string) => {
    const options = {
      connection: backend.producer,
      prefix,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    };
    return new Queue<Data, void, string, Data, void, string, IQueueBackend, Connection>(name, options, factory).on(
      'error',
      report,
    );
  };
  // oxlint-disable-next-line typescript/no-unnecessary-type-parameters -- it ties the job's data to its taker.
  const consume = <Data>(name: string, take: (data: Data) => Promise<void>) => {
    const options = {
      connection: backend.consumer(),
      prefix,
      concurrency: CONCURRENCY,
      runRetryDelay: RETRY_MS,
      drainDelay: backend.waitSeconds,
      autorun: false,
    };
    // A BullMQ worker whose first connection failed never works, so it is replaced.
    const consuming = repeat('Taking jobs', RETRY_MS, logger, async (stopping) => {
      const worker = new PausingWorker<Data, Connection>(name, (job) => take(job.data), options, factory);
      worker.on('error', report);
      const { promise: stopped, resolve: stop } = Promise.withResolvers<unknown>();
      stopping.addEventListener('abort', stop);
      await Promise.race([worker.waitUntilReady().then(() => worker.run()), stopped]).catch(report);
      stopping.removeEventListener('abort', stop);
      // Closing does not wait for the jobs in hand, or for a queue that is down. The scheduler finds any lost job's run
      // in the database.
      await within(SERVER_TIMEOUT_MS, worker.close(true), 'The queue').catch(report);
      return false;
    });
    return () => consuming.stop();
  };
  const queue = open<Wake>(NAME);
  const pools = new Map<string, ReturnType<typeof open<{ server: string }>>>();
  const close = (opened: { close(): Promise<void> }) =>
    within(SERVER_TIMEOUT_MS, opened.close(), 'The queue').catch(report);
  await within(START_TIMEOUT_MS, queue.waitUntilReady(), 'it').catch(async (error: unknown) => {
    await close(queue);
    throw error;
  });
  return {
    async add(wakes) {
      const jobs = wakes.map(({ runId, namespace, generation }) => ({
        name: 'wake',
        data: { runId, namespace, generation },
        opts: { jobId: `${runId}-${generation}` },
      }));
      await within(SERVER_TIMEOUT_MS, queue.addBulk(jobs), 'The queue');
    },
    async backlogMs() {
      const [oldest] = await within(SERVER_TIMEOUT_MS, queue.getJobs(['waiting'], 0, 0, true), 'The queue');
      return oldest ? Math.max(Date.now() - oldest.timestamp, 0) : 0;
    },
    consume: (take) => consume(NAME, take),
    async addCall(pool, jobId, server) {
      const calls = pools.get(pool) ?? open<{ server: string }>(`calls-${pool}`);
      pools.set(pool, calls);
      const ready = calls.waitUntilReady().catch((error: unknown) => {
        // BullMQ would give the same error for ever.
        if (pools.get(pool) === calls) pools.delete(pool);
        void close(calls);
        throw error;
      });
      await within(
        SERVER_TIMEOUT_MS,
        ready.then(() => calls.add('call', { server }, { jobId })),
        'The queue',
      );
    },
    consumeCalls: (pool, look) => consume<{ server: string }>(`calls-${pool}`, async ({ server }) => look(server)),
    async close() {
      await Promise.all([queue, ...pools.values()].map(close));
    },
  };
}
