import type { Json } from '@belay/workflow-model';
import { type Principal, requireScope } from '../access/principal.ts';
import type { Page, PageRequest } from '../page.ts';
import type { AuditFilter, AuditStore } from '../ports/audit-store.ts';
import { type AuditEntry, auditEntry } from './audit-entry.ts';

const HOUR_MS = 3_600_000;
const LAUNCH_DENIALS_PER_HOUR = 100;

export interface LaunchDenial {
  readonly workflowId: string;
  readonly policy: string;
  readonly message: string;
  /** It must have passed the check for secrets. */
  readonly input: Json;
  /** The same for each repeat of one request, such as its idempotency key or a webhook's delivery id. */
  readonly requestKey?: string | undefined;
}

/** Reads the audit log, and records the one thing in it that comes with no change: a launch that was denied. */
export class AuditLog {
  readonly #store: AuditStore;
  #latest: Promise<void> = Promise.resolve();

  constructor(store: AuditStore) {
    this.#store = store;
  }

  async list(principal: Principal, query: AuditFilter & PageRequest): Promise<Page<AuditEntry>> {
    requireScope(principal, 'admin');
    return this.#store.list(principal.namespace, query);
  }

  /**
   * A denied launch costs its caller nothing, so only so many are recorded for one name. Past that, one entry in each
   * hour says that some were left out. Processes that race may pass the limit by one each.
   */
  async recordDeniedLaunch(caller: Pick<Principal, 'id' | 'name' | 'namespace'>, denial: LaunchDenial): Promise<void> {
    const { workflowId, policy, message, input, requestKey } = denial;
    const { id, namespace } = caller;
    const details = { workflow_id: workflowId, tool: `workflow:${workflowId}`, policy, message };
    const once = requestKey === undefined ? undefined : JSON.stringify([id, workflowId, requestKey]);
    const entry = auditEntry(caller, 'launch.denied', workflowId, { ...details, arguments: input }, once);
    // Counting and adding take turns, or a burst of requests would all count before any had added.
    const recorded = this.#latest.then(async () => {
      const count = await this.#store.countRecent(namespace, entry.actor, entry.action, HOUR_MS);
      if (count < LAUNCH_DENIALS_PER_HOUR) return this.#store.add(namespace, entry);
      const limit = { ...details, limit_per_hour: LAUNCH_DENIALS_PER_HOUR };
      const hour = JSON.stringify([entry.actor, Math.floor(Date.now() / HOUR_MS)]);
      return this.#store.add(namespace, auditEntry(caller, 'launch.denials_omitted', workflowId, limit, hour));
    });
    this.#latest = recorded.catch(() => undefined);
    await recorded;
  }
}
