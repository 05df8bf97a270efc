import {
  DEFAULT_NAMESPACE,
  Idempotency,
  keyOfRun,
  MOST_QUARANTINED_LISTED,
  type Principal,
  type QuarantineStatus,
  requireScope,
  Signals,
} from '@belay/runtime';
import { QuarantineStore } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';

/** Each release takes a database connection, so only a few run at once, to leave connections for the workers. */
const RELEASED_AT_ONCE = 4;
const BATCH = 1000;

/**
 * Lets the operator inspect, start and release a quarantine. A quarantine begins when the database turns out to be a
 * copy, or to have been restored to an earlier time. Its runs may then have made calls that are no longer on record, so
 * they ask a person before each call that is not repeatable.
 */
@Injectable()
export class Quarantine {
  constructor(
    private readonly store: QuarantineStore,
    private readonly signals: Signals,
    private readonly idempotency: Idempotency,
  ) {}

  async status(principal: Principal): Promise<QuarantineStatus> {
    requireOperator(principal);
    const { since, reason, runs: count } = await this.store.read();
    const runs = (await this.store.runs(null, MOST_QUARANTINED_LISTED)).map((run) => ({
      id: run.runId,
      namespace: run.namespace,
      workflow_id: run.workflowId,
      started_by: run.startedBy,
      waits_for: run.waitsFor,
    }));
    return { since: since?.toISOString() ?? null, reason, count, runs };
  }

  /** Starts a quarantine by hand, after a restore that Belay cannot detect, such as from a disk snapshot. */
  async start(principal: Principal, idempotencyKey?: string): Promise<QuarantineStatus> {
    requireOperator(principal);
    return this.idempotency.once(principal, idempotencyKey, {
      request: ['start quarantine'],
      carryOut: async (operationId) => {
        await this.store.start(
          `${principal.name} declared that the database has gone back in time.`,
          principal,
          operationId,
        );
        return this.status(principal);
      },
      recover: async () => undefined,
    });
  }

  /** A run is released with its descendants. Releasing all also ends the quarantine for the runs that triggers start. */
  async release(
    principal: Principal,
    which: readonly string[] | 'all',
    idempotencyKey?: string,
  ): Promise<{ released: number }> {
    requireOperator(principal);
    const ids = which === 'all' ? null : which.map((id) => keyOfRun(principal, id).runId);
    return this.idempotency.once(principal, idempotencyKey, {
      request: ['release', ids],
      carryOut: async () => {
        if (ids) await this.#requireQuarantined(ids);
        else await this.store.end(principal);
        return { released: await this.#release(ids, principal) };
      },
      recover: async () => (ids ? { released: await this.#release(ids, principal) } : undefined),
    });
  }

  async #requireQuarantined(ids: readonly string[]): Promise<void> {
    for (const id of ids) {
      if ((await this.store.runs([id], 1)).length > 0) continue;
      const message = `No unfinished run in quarantine has the id ${id}, so none was released. See belay quarantine status.`;
      throw new BelayError('not_found', message);
    }
  }

  async #release(ids: readonly string[] | null, actor: Principal): Promise<number> {
    let released = 0;
    for (let runs = await this.store.runs(ids, BATCH); runs.length > 0; runs = await this.store.runs(ids, BATCH)) {
      released += runs.length;
      const queue = runs.values();
      const releaseNext = async () => {
        for (const run of queue)
          await this.signals.send(
            run,
            { type: 'released', since: run.quarantinedAt.getTime(), by: actor.name, at: Date.now() },
            undefined,
            actor,
          );
      };
      await Promise.all(Array.from({ length: RELEASED_AT_ONCE }, releaseNext));
    }
    return released;
  }
}

function requireOperator(principal: Principal): void {
  requireScope(principal, 'admin');
  if (principal.namespace === DEFAULT_NAMESPACE) return;
  throw new BelayError('forbidden', 'A quarantine covers all namespaces, so it takes an admin of the default one.');
}
