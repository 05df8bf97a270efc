import { BelayError, type Json, schemaProblems } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import type { SecretGuard } from '../access/secret-guard.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { writeBounded } from '../json-value.ts';
import { mapPage, type Page } from '../page.ts';
import type { ItemFilter, ItemStore } from '../ports/run-store.ts';
import type { Signals } from '../scheduling/signals.ts';
import { alreadyClosed, type ItemReceipt, itemShownTo, readItem, requireRightToAnswer } from './item-access.ts';
import { viewItem, type WorkItem } from './item-view.ts';

/** Listing and answering what runs are waiting for. */
export class WorkItems {
  readonly #store: ItemStore;
  readonly #signals: Signals;
  readonly #idempotency: Idempotency;
  readonly #secrets: SecretGuard;
  readonly #inputBytes: number;

  constructor(store: ItemStore, signals: Signals, idempotency: Idempotency, secrets: SecretGuard, inputBytes: number) {
    this.#store = store;
    this.#signals = signals;
    this.#idempotency = idempotency;
    this.#secrets = secrets;
    this.#inputBytes = inputBytes;
  }

  async list(principal: Principal, filter: ItemFilter): Promise<Page<WorkItem>> {
    requireScope(principal, 'read');
    return mapPage(await this.#store.list(principal.namespace, filter), viewItem);
  }

  async get(principal: Principal, id: string): Promise<WorkItem> {
    requireScope(principal, 'read');
    return viewItem(await readItem(this.#store, principal, id));
  }

  async complete(
    principal: Principal,
    id: string,
    output: Json,
    idempotencyKey?: string,
  ): Promise<WorkItem | ItemReceipt> {
    requireScope(principal, 'run', 'approve');
    return this.#idempotency.once(principal, idempotencyKey, {
      request: ['complete', id, output],
      carryOut: async () => itemShownTo(principal, await this.#answer(principal, id, output)),
      recover: async () => {
        const item = await readItem(this.#store, principal, id);
        const isOwn = item.completedBy === principal.name && item.output === JSON.stringify(output);
        return isOwn ? itemShownTo(principal, viewItem(item)) : undefined;
      },
    });
  }

  /** Of any number of answers, timeouts and cancellations at once, the item's row lets one through. */
  async #answer(principal: Principal, id: string, output: Json): Promise<WorkItem> {
    const stored = await readItem(this.#store, principal, id);
    const item = viewItem(stored);
    requireRightToAnswer(principal, item);
    if (item.status !== 'open') throw alreadyClosed(item);
    const text = writeBounded(output, "The work item's output", this.#inputBytes);
    this.#secrets.check('The answer', text);
    const problems = schemaProblems(item.schema, output, 'output');
    if (problems.length > 0) {
      throw new BelayError(
        'invalid_output',
        `The answer does not fit the work item, which stays open: ${problems.join('; ')}.`,
      );
    }
    const by = principal.name;
    const accepted = await this.#signals.send(
      { runId: item.run_id, namespace: principal.namespace },
      { type: 'item_answered', at: Date.now(), path: item.path, item: stored.number, output, by },
      { id: item.id, status: 'completed', output: text, by },
    );
    const after = viewItem(await readItem(this.#store, principal, id));
    if (!accepted) throw alreadyClosed(after);
    return after;
  }
}
