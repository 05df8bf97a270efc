import { BelayError } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import type { z } from 'zod';
import { describeMissingScope, hasScope, type Principal } from '../access/principal.ts';
import type { RunKey } from '../ports/journal-store.ts';
import type { RunStore, StoredRun } from '../ports/run-store.ts';
import { type Run, runSummarySchema } from './run-view.ts';

export const runReceiptSchema = runSummarySchema
  .pick({ id: true, status: true })
  .meta({ id: 'RunReceipt', description: 'All that a key without the read scope is told.' });

export type RunReceipt = z.infer<typeof runReceiptSchema>;

export function keyOfRun({ namespace }: Principal, id: string): RunKey {
  if (!isUuid(id)) throw runNotFound(id);
  return { runId: id.toLowerCase(), namespace };
}

export function runNotFound(id: string): BelayError {
  return new BelayError('not_found', `There is no run with the id ${JSON.stringify(id)}.`);
}

export function shownTo(principal: Principal, run: Run): Run | RunReceipt {
  return hasScope(principal, 'read') ? run : { id: run.id, status: run.status };
}

/**
 * Running an unregistered document needs the write scope. Such a document can call any tool with any arguments, and
 * leave out the approvals that a registered workflow asks for.
 */
export function requireRightToRunDocuments(principal: Principal): void {
  if (hasScope(principal, 'write')) return;
  const message = `Running a workflow that is not registered needs ${describeMissingScope(principal, 'write')}. Run a registered one by its workflow_id.`;
  throw new BelayError('forbidden', message);
}

/**
 * Without the read scope, a key may act only on the runs that it started. If the run has no `startedById`, the key's
 * name is compared instead.
 */
export function mayActOn(principal: Principal, run: Pick<StoredRun, 'startedBy' | 'startedById'>): boolean {
  if (hasScope(principal, 'read')) return true;
  return run.startedById === null ? run.startedBy === principal.name : run.startedById === principal.id;
}

/** Whether the caller started the first attempt of the run, or of the run that it is a child of. Anyone may have retried that. */
export async function startedFirstAttempt(store: RunStore, principal: Principal, run: StoredRun): Promise<boolean> {
  const earlier = run.ancestors[0] ?? run.retryOf;
  if (earlier === null) return run.startedById === principal.id;
  const found = await store.get({ runId: earlier, namespace: principal.namespace });
  return found !== null && startedFirstAttempt(store, principal, found);
}

/** The gateway stopped before it could answer. The run is not affected. */
export class StillRunning extends BelayError {
  readonly runId: string;

  constructor(runId: string) {
    super('server_stopping', `This gateway is stopping. The run ${runId} goes on: ask for it by its id.`);
    this.runId = runId;
  }
}
