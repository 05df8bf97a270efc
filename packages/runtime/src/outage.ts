import { BelayError } from '@belay/workflow-model';

export function isOutage(error: unknown): boolean {
  return error instanceof BelayError && error.code === 'database_unavailable';
}

/** Whether Belay deliberately refused the request, which means that nothing was changed. An outage does not count. */
export function isRefusal(error: unknown): error is BelayError {
  return error instanceof BelayError && !isOutage(error);
}
