import { type Logger, poolsIn, type WakeQueue } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { BacklogStore } from '@belay/store';
import { messageOf } from '@belay/workflow-model';
import type { Counter } from 'prom-client';
import { probe, type Readiness } from '../health/readiness.ts';
import type { Metrics } from './metrics.ts';

interface Sources {
  readonly settings: Settings;
  readonly backlogStore: BacklogStore;
  readonly queue: WakeQueue;
  readonly readiness: Readiness;
  readonly logger: Logger;
}

/** Adds the metrics that are read rather than counted, and gives the function that reads them for a scrape. */
export function addReadings(metrics: Metrics, sources: Sources): () => Promise<unknown> {
  const readers = [backlog, queueWait, checks, resources].map((add) => add(metrics, sources));
  const skip = (error: unknown) => sources.logger.debug({ reason: messageOf(error) }, 'A metric could not be read');
  return () => Promise.all(readers.map((read) => read().catch(skip)));
}

/** A figure that cannot be read is left out, since a zero or an old value would look healthy. */
function backlog({ gauge }: Metrics, { backlogStore, settings }: Sources) {
  const gauges = {
    depth: gauge('queue_depth', 'Runs that are ready and wait for a worker.'),
    leased: gauge('runs_leased', 'Runs that workers hold.'),
    overdue: gauge('sweep_lag_seconds', 'How long the oldest due timer or expired lease has waited for a scheduler.'),
    calls: gauge('pool_queue_depth', "Calls that wait for a pool's worker or for a limit.", 'pool'),
    items: gauge('open_work_items', 'Work items that wait for an answer.', 'kind'),
    oldest: gauge('oldest_work_item_seconds', 'The age of the oldest open work item.', 'kind'),
    events: gauge('stored_events', 'Events that are kept for runs to take.'),
    deliveries: gauge('pending_deliveries', 'Notices and push notifications that have yet to be delivered.'),
  };
  const read = probe(() => backlogStore.read());
  return async () => {
    const found = await read().catch((error) => {
      for (const unknown of Object.values(gauges)) forget(unknown);
      throw error;
    });
    gauges.depth.set(found.readyRuns);
    gauges.leased.set(found.leasedRuns);
    gauges.overdue.set(found.overdueSeconds);
    gauges.events.set(found.storedEvents);
    gauges.deliveries.set(found.deliveries);
    gauges.calls.reset();
    for (const pool of poolsIn(settings.servers)) gauges.calls.set({ pool }, 0);
    for (const { pool, count } of found.waitingCalls) gauges.calls.set({ pool }, count);
    for (const { kind, count, oldestSeconds } of found.openItems) {
      gauges.items.set({ kind }, count);
      gauges.oldest.set({ kind }, oldestSeconds);
    }
  };
}

function queueWait({ gauge }: Metrics, { queue }: Sources) {
  const wait = gauge('queue_wait_seconds', "How long the queue's oldest job has waited.");
  const read = probe(() => queue.backlogMs());
  return async () => {
    const ms = await read().catch((error) => {
      forget(wait);
      throw error;
    });
    wait.set(ms / 1000);
  };
}

function checks({ gauge }: Metrics, { readiness }: Sources) {
  const ready = gauge('ready', 'Whether a check of /readyz passes.', 'check');
  return async () => {
    for (const { name, passed } of await readiness.check()) ready.set({ check: name }, Number(passed));
  };
}

/**
 * Process metrics, read at each scrape. prom-client's default ones would keep a timer and a garbage-collection observer
 * running all the time.
 */
function resources({ gauge, counter }: Metrics) {
  const cpu = counter('process_cpu_seconds_total', 'Processor time, user and system.');
  const busy = counter('event_loop_busy_seconds_total', 'Time for which the event loop was not idle.');
  const resident = gauge('process_resident_memory_bytes', 'Resident memory.');
  const heap = gauge('process_heap_used_bytes', 'The JavaScript heap in use.');
  gauge('process_start_time_seconds', 'When the process started, in Unix time.').set(performance.timeOrigin / 1000);
  return async () => {
    const { user, system } = process.cpuUsage();
    const { rss, heapUsed } = process.memoryUsage();
    raiseTo(cpu, (user + system) / 1e6);
    raiseTo(busy, performance.eventLoopUtilization().active / 1000);
    resident.set(rss);
    heap.set(heapUsed);
  };
}

/** Removes a gauge's value from the scrape. `reset` alone would report a gauge without labels as zero. */
function forget(gauge: { reset(): void; remove(): void }): void {
  gauge.reset();
  gauge.remove();
}

function raiseTo(counter: Counter<never>, total: number): void {
  counter.reset();
  counter.inc(total);
}
