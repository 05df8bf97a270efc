import { BelayError, errorCode } from '@belay/workflow-model';

/** Whether the work failed for a reason that will pass, and may be tried again. */
export function isOutage(error: unknown): boolean {
  return error instanceof BelayError && ['database_unavailable', 'server_busy'].includes(error.code);
}

/** Whether Belay deliberately refused the request, which means that nothing was changed. An outage does not count. */
export function isRefusal(error: unknown): error is BelayError {
  return error instanceof BelayError && !isOutage(error);
}

/** Whether no connection could be made, or it broke. */
export function isNetworkFault(error: unknown): boolean {
  const isUnconnected = error instanceof Error && 'syscall' in error && error.syscall === 'connect';
  return isUnconnected || /^(ECONN|EHOST|ENET|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|EPIPE)/.test(errorCode(error) ?? '');
}
