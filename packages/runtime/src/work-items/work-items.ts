import { BelayError, isJsonObject, type Json, schemaProblems } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { writeBounded } from '../json-value.ts';
import { mapPage, type Page } from '../page.ts';
import type { ItemFilter, StoredItem } from '../ports/run-store.ts';
import type { Signals } from '../runs/signals.ts';
import type { SecretGuard } from '../secrets.ts';
import type { LiveCatalog } from '../tools/live-catalog.ts';
import { isRequester, type LinkSigner, viewItemFor } from './consent-items.ts';
import {
  alreadyClosed,
  type ItemReceipt,
  type ItemStores,
  itemShownTo,
  readItem,
  readItemToAnswer,
} from './item-access.ts';
import { viewItem, type WorkItem } from './item-view.ts';
import { addAnswer, hasGiven, withoutVersion } from './tally.ts';
import { schemaMismatchOf, schemasOf, typedValueOf } from './typed-values.ts';

/** Listing and answering what runs are waiting for. */
export class WorkItems {
  readonly #stores: ItemStores;
  readonly #signals: Signals;
  readonly #catalog: LiveCatalog;
  readonly #idempotency: Idempotency;
  readonly #secrets: SecretGuard;
  readonly #inputBytes: number;
  readonly #publicUrl: () => string;
  readonly #signer: LinkSigner;

  constructor(
    stores: ItemStores,
    signals: Signals,
    catalog: LiveCatalog,
    idempotency: Idempotency,
    secrets: SecretGuard,
    inputBytes: number,
    publicUrl: () => string,
    signer: LinkSigner,
  ) {
    this.#stores = stores;
    this.#signals = signals;
    this.#catalog = catalog;
    this.#idempotency = idempotency;
    this.#secrets = secrets;
    this.#inputBytes = inputBytes;
    this.#publicUrl = publicUrl;
    this.#signer = signer;
  }

  async list(principal: Principal, filter: ItemFilter): Promise<Page<WorkItem>> {
    requireScope(principal, 'read');
    return mapPage(await this.#stores.items.list(principal.namespace, filter), (stored) =>
      this.viewFor(principal, stored),
    );
  }

  /** The open `authorization` items of a run that the caller started. Seeing these needs no read scope. */
  async consentsAwaitedBy(principal: Principal, runId: string, limit: number): Promise<WorkItem[]> {
    const { items } = await this.#stores.items.list(principal.namespace, { runId, status: 'open', limit });
    return items.flatMap((item) =>
      item.consentLink && isRequester(principal, item) ? this.viewFor(principal, item) : [],
    );
  }

  /** For a caller whose right to see the item has been checked. */
  viewFor(principal: Principal | undefined, stored: StoredItem): WorkItem {
    return viewItemFor(principal, stored, this.#publicUrl(), this.#signer);
  }

  async get(principal: Principal, id: string): Promise<WorkItem> {
    requireScope(principal, 'read');
    return this.viewFor(principal, await readItem(this.#stores.items, principal, id));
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
        const item = await readItem(this.#stores.items, principal, id);
        const isOwn =
          hasGiven(item, principal, output) ||
          (item.completedBy === principal.name && item.output === JSON.stringify(output));
        return isOwn ? itemShownTo(principal, viewItem(item)) : undefined;
      },
    });
  }

  /**
   * Answers, timeouts and cancellations may race. The guarded update of the item's row lets exactly one of them win.
   * An approval that loses to another which leaves the item open is judged again, against the item as it then is.
   */
  async #answer(principal: Principal, id: string, sent: Json): Promise<WorkItem> {
    const stored = await readItemToAnswer(this.#stores, principal, id);
    const item = viewItem(stored);
    if (item.status !== 'open') throw alreadyClosed(item);
    const output = item.kind === 'approval' ? withoutVersion(sent) : sent;
    const text = writeBounded(output, "The work item's output", this.#inputBytes);
    this.#secrets.check('The answer', text);
    if (item.kind === 'authorization' && !(isJsonObject(output) && output.approved === false))
      throw doesNotFit(
        'No answer gives consent for the work item',
        'open its link, or decline with {"approved": false}',
      );
    const problems = schemaProblems(item.schema, output, 'output');
    if (problems.length > 0) throw doesNotFit('The answer does not fit the work item', problems.join('; '));
    const at = Date.now();
    const added = item.kind === 'approval' && isJsonObject(sent) ? addAnswer(stored, principal, sent, at) : undefined;
    const answer = added?.repeatsEdit ? withoutArguments(output) : output;
    const typed = typedValueOf(item, answer);
    const schemas = typed && (await schemasOf(item, principal.namespace, this.#catalog));
    const misfit = schemas && schemaMismatchOf(typed, schemas);
    if (misfit) throw doesNotFit("The answer does not fit the tool's schema, and so not the work item", misfit);
    // If the tool's schemas are not available here, the run's worker checks the value, and asks again if it does not
    // fit.
    const unchecked = typed && !schemas ? ({ unchecked: true } as const) : undefined;
    const by = principal.name;
    const counted = added && { approvals: added.approvals, ...(added.staysOpen && ({ staysOpen: true } as const)) };
    const accepted = await this.#signals.send(
      { runId: item.run_id, namespace: principal.namespace },
      { type: 'item_answered', at, path: item.path, item: stored.number, output: answer, by, ...unchecked, ...counted },
      {
        id: item.id,
        status: added?.staysOpen ? 'open' : 'completed',
        output: text,
        by,
        ...(added && { tally: added.tally }),
      },
      principal,
    );
    const after = await readItem(this.#stores.items, principal, id);
    if (accepted) return viewItem(after);
    if (after.changes !== stored.changes) return this.#answer(principal, id, sent);
    throw alreadyClosed(viewItem(after));
  }
}

function doesNotFit(what: string, problems: string): BelayError {
  return new BelayError('invalid_output', `${what}, which stays open: ${problems}.`);
}

function withoutArguments(output: Json): Json {
  if (!isJsonObject(output)) return output;
  const { arguments: _, ...answer } = output;
  return answer;
}
