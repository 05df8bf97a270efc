import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Client, type RunUpdate, type WorkItem } from '@belay/client';
import { BelayError } from '@belay/workflow-model';
import type { RunSource } from '../connection/connection.ts';
import { askAbout, canAsk } from './ask.ts';
import { firstOf } from './first-of.ts';
import { tell } from './output.ts';
import type { Progress } from './progress.ts';
import { describeQuorum } from './quorum.ts';

/** The items of child runs do not show in a run's own updates, so the list is also read this often. */
const LOOK_MS = 1000;
/** The updates of one commit arrive within this. */
const SETTLE_MS = 50;

/** Asks the person at the terminal about a run's open work items, one at a time. */
export class WorkItemPrompter {
  readonly #client: Client;
  readonly #isEmbedded: boolean;
  readonly #runId: string;
  readonly #progress: Progress;
  readonly #postponed = new Set<string>();
  #nudge = new AbortController();

  constructor({ client, isEmbedded }: RunSource, runId: string, progress: Progress) {
    this.#client = client;
    this.#isEmbedded = isEmbedded;
    this.#runId = runId;
    this.#progress = progress;
  }

  notice(update: RunUpdate): void {
    if (['work_item_opened', 'work_item_closed', 'run_status'].includes(update.type)) this.#nudge.abort();
  }

  /** Resolves once the run is waiting, and nobody here will answer. */
  async promptUntilBlocked(signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#pause(signal);
      if (await this.#look(signal).catch(unlessPassing)) return;
    }
  }

  async #look(signal: AbortSignal): Promise<boolean> {
    let isWaitedFor = false;
    for await (const item of this.#client.workItems.list({ run_id: this.#runId })) {
      isWaitedFor = true;
      if (!canAsk()) break;
      if (this.#postponed.has(item.id)) continue;
      await this.#progress.holdDuring(() => this.put(item, signal));
      return false;
    }
    // With no item, the run may wait for an event. Someone at a terminal can watch it come, but a script must not hang.
    if (!isWaitedFor && canAsk()) return false;
    const { status } = await this.#client.runs.get(this.#runId, { signal, steps: false });
    return status === 'waiting' && !this.#nudge.signal.aborted;
  }

  /** Asks about one item, until it is answered, left for later or closed. */
  put(item: WorkItem, given: AbortSignal): Promise<void> {
    return firstOf(
      given,
      (signal) => this.#ask(item, signal),
      (signal) => this.#untilClosed(item, signal),
    );
  }

  async #ask(listed: WorkItem, signal: AbortSignal): Promise<void> {
    for (let item = listed; ; ) {
      signal.throwIfAborted();
      const output = await askAbout(item, this.#runId, this.#isEmbedded, signal);
      if (output === undefined) break;
      try {
        const after = await this.#client.workItems.answer(item, output);
        if (after.status !== 'open') return;
        if ('quorum' in after) tell(describeQuorum(after).join('\n'));
        break;
      } catch (error) {
        if (!(error instanceof BelayError)) throw error;
        tell(error.message, 'yellow');
        if (isPassing(error)) throw error;
        if (error.code === 'item_changed') item = await this.#client.workItems.get(item.id);
        else if (error.code !== 'invalid_output') break;
      }
    }
    this.#postponed.add(listed.id);
  }

  /** Another person's answer or a timeout takes the question away. */
  async #untilClosed({ id }: WorkItem, signal: AbortSignal): Promise<void> {
    for (;;) {
      await this.#pause(signal);
      const item = await this.#client.workItems.get(id).catch(unlessPassing);
      if (item && item.status !== 'open') return;
    }
  }

  async #pause(signal: AbortSignal): Promise<void> {
    await sleep(LOOK_MS, null, { signal: AbortSignal.any([signal, this.#nudge.signal]) }).catch(() => null);
    await sleep(SETTLE_MS, null, { signal });
    this.#nudge = new AbortController();
  }
}

function isPassing(error: unknown): boolean {
  if (error instanceof ApiError && (error.status >= 500 || error.status === 429)) return true;
  return error instanceof BelayError && error.code === 'unreachable';
}

/**
 * Ignores a temporary connection error. The code that follows the run's updates reports the outage, and eventually
 * gives up.
 */
export function unlessPassing(error: unknown): false {
  if (isPassing(error)) return false;
  throw error;
}
