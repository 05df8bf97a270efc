import type { AuditAction, AuditEntry, NewAuditEntry } from '../audit/audit-entry.ts';
import type { Page, PageRequest } from '../page.ts';

export interface AuditFilter {
  readonly actor?: string | undefined;
  readonly action?: string | undefined;
  readonly target?: string | undefined;
  readonly runId?: string | undefined;
  /** At or after this time. */
  readonly createdAfter?: Date | undefined;
  readonly createdBefore?: Date | undefined;
}

/** An entry about a change is written by the statement that makes the change, and so not through this port. */
export abstract class AuditStore {
  /** Newest first. */
  abstract list(namespace: string, query: AuditFilter & PageRequest): Promise<Page<AuditEntry>>;
  /** For something that was refused, and so changed nothing. */
  abstract add(namespace: string, entry: NewAuditEntry): Promise<void>;
  abstract countRecent(namespace: string, actor: string, action: AuditAction, withinMs: number): Promise<number>;
  /** Deletes up to `limit` old entries of any namespace, and gives their number. */
  abstract expire(olderThanMs: number, limit: number): Promise<number>;
}
