import type { Signal } from '@belay/engine';
import type { TimelineEntry } from '../file/schema.ts';

interface Due {
  readonly at: number;
  readonly signal: Signal;
}

/** What is going to happen to a run, by path: replies to its calls and work items, and its timers. */
export class Agenda {
  readonly replies = new Map<string, Due>();
  readonly timers = new Map<string, Due>();
  readonly #timeline: readonly TimelineEntry[];
  #place = 0;

  constructor(timeline: readonly TimelineEntry[]) {
    this.#timeline = timeline;
  }

  /**
   * If the timeline's next entry has no path, it stands for a `continued` event. This takes it, and returns its time.
   */
  takePause(): number | undefined {
    const entry = this.#timeline[this.#place];
    if (!entry || entry.path !== undefined) return undefined;
    this.#place++;
    return entry.at;
  }

  /**
   * The next reply or timer in the order of the case's timeline. An entry with nothing pending at its path is skipped,
   * so that the timeline still works after the workflow changes.
   */
  takeScripted(): Due | undefined {
    for (let entry = this.#timeline[this.#place]; entry; entry = this.#timeline[this.#place]) {
      this.#place++;
      const { path = '', at, by } = entry;
      const reply = take(this.replies, path)?.signal;
      if (reply) return { at, signal: reply.type === 'item_answered' && by !== undefined ? { ...reply, by } : reply };
      const timer = take(this.timers, path);
      if (timer) return { ...timer, at: Math.max(at, timer.at) };
    }
    return undefined;
  }

  /** The earliest reply or timer. At the same time, a reply comes before a timer, and an older one before a newer. */
  takeNext(now: number, withTimers: boolean): Due | undefined {
    const reply = earliest(this.replies, now);
    const timer = withTimers && !(reply && reply.at <= now) ? earliest(this.timers, now) : undefined;
    const next =
      timer && !(reply && reply.at <= timer.at)
        ? take(this.timers, timer.path)
        : reply && take(this.replies, reply.path);
    return next && { ...next, at: Math.max(now, next.at) };
  }
}

function take(from: Map<string, Due>, path: string): Due | undefined {
  const due = from.get(path);
  from.delete(path);
  return due;
}

function earliest(among: ReadonlyMap<string, Due>, now: number): { path: string; at: number } | undefined {
  let best: { path: string; at: number } | undefined;
  for (const [path, { at }] of among) {
    if (at <= now) return { path, at };
    if (!best || at < best.at) best = { path, at };
  }
  return best;
}
