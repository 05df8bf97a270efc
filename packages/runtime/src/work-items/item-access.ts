import { BelayError, isJsonObject } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import type { z } from 'zod';
import { hasScope, isSamePerson, type Principal, requireScope, type ScopeName } from '../access/principal.ts';
import { userOf } from '../access/user.ts';
import type { ItemStore, RunStore, StoredItem } from '../ports/run-store.ts';
import { mayActOn, startedFirstAttempt } from '../runs/run-access.ts';
import { viewItem, type WorkItem, workItemSchema } from './item-view.ts';

export const itemReceiptSchema = workItemSchema
  .pick({ id: true, run_id: true, status: true })
  .meta({ id: 'WorkItemReceipt', description: 'All that a key without the read scope is told.' });

export type ItemReceipt = z.infer<typeof itemReceiptSchema>;

export interface ItemStores {
  readonly items: ItemStore;
  readonly runs: RunStore;
}

export function mayAnswer(principal: Principal, item: WorkItem): boolean {
  const isAllowed = hasScope(principal, scopeToAnswer(item, principal)) && isAmongApprovers(principal, item);
  return isAllowed && !isExcluded(principal, item) && !hasApproved(principal, item);
}

function isExcluded({ name }: Principal, { excluded }: WorkItem): boolean {
  return excluded.some((requester) => isSamePerson(requester, name));
}

function hasApproved({ name }: Principal, { answers }: WorkItem): boolean {
  return answers.some((answer) => answer.approved && !answer.void && isSamePerson(answer.by, name));
}

/** Declining to give one's own consent takes no more than giving it. */
function scopeToAnswer({ kind, data }: WorkItem, principal: Principal): ScopeName {
  const isOwnConsent = kind === 'authorization' && isJsonObject(data) && data.user_id === userOf(principal);
  return kind === 'input' || isOwnConsent ? 'run' : 'approve';
}

function isAmongApprovers({ name, roles }: Principal, { approvers }: WorkItem): boolean {
  return !approvers || [name, ...roles].some((held) => approvers.includes(held));
}

export async function readItem(store: ItemStore, { namespace }: Principal, id: string): Promise<StoredItem> {
  const item = isUuid(id) ? await store.read(namespace, id) : null;
  if (!item) throw itemNotFound(id);
  return item;
}

/**
 * Reads an item, and checks that the caller may answer it. A key without the read scope may give input only to runs
 * that it started, and to their retries. Other runs' input items are reported as not found.
 */
export async function readItemToAnswer(stores: ItemStores, principal: Principal, id: string): Promise<StoredItem> {
  const stored = await readItem(stores.items, principal, id);
  if (stored.kind === 'input' && !hasScope(principal, 'read')) {
    requireScope(principal, 'run');
    const run = await stores.runs.get({ runId: stored.runId, namespace: principal.namespace });
    const isOwn = run && (mayActOn(principal, run) || (await startedFirstAttempt(stores.runs, principal, run)));
    if (!isOwn) throw itemNotFound(id);
  }
  requireRightToAnswer(principal, viewItem(stored));
  return stored;
}

function itemNotFound(id: string): BelayError {
  return new BelayError('not_found', `There is no work item with the id ${JSON.stringify(id)}.`);
}

export function itemShownTo(principal: Principal, item: WorkItem): WorkItem | ItemReceipt {
  return hasScope(principal, 'read') ? item : { id: item.id, run_id: item.run_id, status: item.status };
}

function requireRightToAnswer(principal: Principal, item: WorkItem): void {
  requireScope(principal, scopeToAnswer(item, principal));
  if (isExcluded(principal, item))
    throw new BelayError(
      'forbidden',
      `"${principal.name}" asked for this run, so someone else must answer. To withdraw it, cancel the run.`,
    );
  if (isAmongApprovers(principal, item)) return;
  const message = `Only a key with one of these names or roles may answer: ${item.approvers?.join(', ')}. This key is "${principal.name}".`;
  throw new BelayError('forbidden', message);
}

export function alreadyClosed({ status, completed_by }: WorkItem): BelayError {
  const reasons = {
    open: 'its run is being cancelled',
    completed: completed_by === null ? "the call's own late outcome settled it" : `${completed_by} has answered it`,
    cancelled: 'its step was cancelled',
    expired: 'its time ran out',
  };
  return new BelayError('item_closed', `The work item can no longer be answered: ${reasons[status]}.`);
}
