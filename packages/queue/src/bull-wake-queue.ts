import type { Logger, Wake, WakeQueue } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { type BackendFactory, type IQueueBackend, Queue, Worker } from 'bullmq';
import { within } from './within.ts';

const NAME = 'wakes';
/** A job lasts only until its run is claimed, so this bounds claims in flight, not runs. */
const CONCURRENCY = 32;

export interface Backend<Connection> {
  readonly factory: BackendFactory<IQueueBackend, Connection>;
  readonly producer: Connection;
  readonly consumer: Connection;
  readonly prefix?: string;
}

export interface OpenWakeQueue extends WakeQueue {
  close(): Promise<void>;
}

/** Wakes as BullMQ jobs, on either of its backends. A job carries ids only, is tried once, and is then removed. */
export async function openWakeQueue<Connection>(backend: Backend<Connection>, logger: Logger): Promise<OpenWakeQueue> {
  const { factory, prefix } = backend;
  const report = (error: unknown) => logger.debug({ reason: messageOf(error) }, 'The queue reported an error');
  const queue = new Queue<Wake, void, string, Wake, void, string, IQueueBackend, Connection>(
    NAME,
    {
      connection: backend.producer,
      prefix,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    },
    factory,
  );
  queue.on('error', report);
  await queue.waitUntilReady();
  return {
    async add(wakes) {
      const jobs = wakes.map(({ runId, namespace, generation }) => ({
        name: 'wake',
        data: { runId, namespace, generation },
        opts: { jobId: `${runId}-${generation}` },
      }));
      await within(queue.addBulk(jobs), 'The queue');
    },
    async backlogMs() {
      const [oldest] = await within(queue.getJobs(['waiting'], 0, 0, true), 'The queue');
      return oldest ? Math.max(Date.now() - oldest.timestamp, 0) : 0;
    },
    consume(take) {
      const worker = new Worker<Wake, void, string, IQueueBackend, number, Connection>(
        NAME,
        (job) => take(job.data),
        { connection: backend.consumer, prefix, concurrency: CONCURRENCY, runRetryDelay: 500 },
        factory,
      );
      worker.on('error', report);
      // Whatever it still holds is swept up as a lost wake, so it waits neither for its jobs nor for a queue that is down.
      return () => within(worker.close(true), 'The queue').catch(report);
    },
    close: () => within(queue.close(), 'The queue').catch(report),
  };
}
