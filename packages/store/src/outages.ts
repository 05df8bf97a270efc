// Distinguishes an outage, which is retried until it passes, from a fault in Belay or its data, which would only happen
// again.
import { BelayError, messageOf } from '@belay/workflow-model';

/** A connection that is broken or refused, a shutdown, a standby, a full server or disk, or a lost race for a lock. */
const OUTAGE_SQLSTATE = /^(08|28|3D|40|53|57|58|25006|25P0[34]|55000|55P03)/;

export const DISK_FULL = '53100';

/** An error that Postgres, or a pooler in front of it, has sent. */
interface Report {
  readonly code?: unknown;
  readonly severity?: unknown;
  readonly message?: unknown;
}

export function isOutageReport({ code, severity, message }: Report): boolean {
  // These end the session or refuse a new one, whatever their code. Poolers use codes of their own choosing.
  if (severity === 'FATAL' || severity === 'PANIC') return true;
  // The wrong number of values for a statement is reported under the code that poolers use for a broken connection.
  return OUTAGE_SQLSTATE.test(String(code)) && !String(message).startsWith('bind message ');
}

/** JavaScript's own errors come from a bug, or from a value that is too large to send. No network fault is one of them. */
export function isProgrammingError(error: unknown): boolean {
  return [TypeError, RangeError, ReferenceError, SyntaxError].some((kind) => error instanceof kind);
}

export function unavailable(cause: unknown): BelayError {
  return new BelayError('database_unavailable', `The database is not available: ${messageOf(cause)}`, { cause });
}
