import { BelayError, type Json, schemaProblems } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import { type Principal, requireScope } from '../access/principal.ts';
import { writeBounded } from '../json-value.ts';
import { type Page, pageOf } from '../page.ts';
import type { ItemFilter, ItemStore, StoredItem } from '../ports/run-store.ts';
import type { Signals } from '../scheduling/signals.ts';
import { viewItem, type WorkItem } from './item-view.ts';

/** Listing and answering what runs are waiting for. */
export class WorkItems {
  readonly #store: ItemStore;
  readonly #signals: Signals;
  readonly #inputBytes: number;

  constructor(store: ItemStore, signals: Signals, inputBytes: number) {
    this.#store = store;
    this.#signals = signals;
    this.#inputBytes = inputBytes;
  }

  async list(principal: Principal, filter: ItemFilter): Promise<Page<WorkItem>> {
    requireScope(principal, 'read');
    const rows = await this.#store.list(principal.namespace, { ...filter, limit: filter.limit + 1 });
    return pageOf(rows.map(viewItem), filter.limit, ({ id }) => id);
  }

  async get(principal: Principal, id: string): Promise<WorkItem> {
    requireScope(principal, 'read');
    return viewItem(await this.#read(principal, id));
  }

  /** Of any number of answers, timeouts and cancellations at once, the item's row lets one through. */
  async complete(principal: Principal, id: string, output: Json): Promise<WorkItem> {
    requireScope(principal, 'run', 'approve');
    const stored = await this.#read(principal, id);
    const item = viewItem(stored);
    requireRightToAnswer(principal, item);
    if (item.status !== 'open') throw alreadyClosed(item);
    const text = writeBounded(output, "The work item's output", this.#inputBytes);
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
    const after = viewItem(await this.#read(principal, id));
    if (!accepted) throw alreadyClosed(after);
    return after;
  }

  async #read({ namespace }: Principal, id: string): Promise<StoredItem> {
    const item = isUuid(id) ? await this.#store.read(namespace, id) : null;
    if (!item) throw new BelayError('not_found', `There is no work item with the id ${JSON.stringify(id)}.`);
    return item;
  }
}

function requireRightToAnswer(principal: Principal, { kind, approvers }: WorkItem): void {
  requireScope(principal, kind === 'input' ? 'run' : 'approve');
  if (!approvers || [principal.name, ...principal.roles].some((name) => approvers.includes(name))) return;
  const message = `Only a key with one of these names or roles may answer: ${approvers.join(', ')}. This key is "${principal.name}".`;
  throw new BelayError('forbidden', message);
}

function alreadyClosed({ status, completed_by }: WorkItem): BelayError {
  const reasons = {
    open: 'its run is being cancelled',
    completed: completed_by === null ? "the call's own late outcome settled it" : `${completed_by} has answered it`,
    cancelled: 'its step was cancelled',
    expired: 'its time ran out',
  };
  return new BelayError('item_closed', `The work item can no longer be answered: ${reasons[status]}.`);
}
