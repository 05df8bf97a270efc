import type { EventHead, EventStore } from '../ports/event-store.ts';
import type { Signals } from '../runs/signals.ts';

const PAGE = 100;
const AT_ONCE = 4;

/**
 * Tells one page of the runs that wait for an event, each by a signal of its own. An event that many wait for thus takes
 * turns with other events, and leaves connections free for requests. Gives true if more are left. It is safe to repeat.
 */
export async function tellRuns(store: EventStore, signals: Signals, event: EventHead): Promise<boolean> {
  const { name, key } = event;
  const waits = await store.waits(event, PAGE);
  for (let from = 0; from < waits.length; from += AT_ONCE) {
    const runs = waits.slice(from, from + AT_ONCE);
    await Promise.all(runs.map((run) => signals.send(run, { type: 'event_sent', name, key, at: Date.now() })));
  }
  const hasMore = waits.length === PAGE;
  await store.told(event, waits, hasMore);
  return hasMore;
}
