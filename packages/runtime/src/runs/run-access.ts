import { BelayError } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import type { z } from 'zod';
import { hasScope, type Principal } from '../access/principal.ts';
import type { RunKey } from '../ports/journal-store.ts';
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
