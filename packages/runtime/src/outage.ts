import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError } from '@belay/workflow-model';

export function isOutage(error: unknown): boolean {
  return error instanceof BelayError && error.code === 'database_unavailable';
}

/** An answer of Belay's own, which means that nothing was done. */
export function isRefusal(error: unknown): error is BelayError {
  return error instanceof BelayError && !isOutage(error);
}
