import { hash } from 'node:crypto';
import { type Principal, RunStore } from '@belay/runtime';
import { type GuideSessionKey, GuideSessionStore } from '@belay/store';
import { Injectable } from '@nestjs/common';
import { type GuideSession, NEW_SESSION, type Statuses } from './guide-session.ts';

/**
 * It is called again after a lost race, so it must have no side effects. If it returns the session unchanged, nothing
 * is written.
 */
type Change<Result> = (session: GuideSession, statuses: Statuses) => { session: GuideSession; result: Result };

/**
 * Reads and updates guide sessions with optimistic locking, so that concurrent updates from several replicas apply one
 * after another.
 */
@Injectable()
export class GuideSessions {
  /** Queues this process's updates of each session, to save retries. Correctness comes from the version in the row. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly store: GuideSessionStore,
    private readonly runs: RunStore,
  ) {}

  update(principal: Principal, guideId: string, next: (session: GuideSession) => GuideSession): Promise<void> {
    return this.decide(principal, guideId, (session) => ({ session: next(session), result: undefined }));
  }

  decide<Result>(principal: Principal, guideId: string, change: Change<Result>): Promise<Result> {
    const key = keyOf(principal, guideId);
    const name = JSON.stringify(key);
    const turn = () => this.#apply(key, change);
    const changed = (this.#queues.get(name) ?? Promise.resolve()).then(turn, turn);
    this.#queues.set(name, changed);
    return changed.finally(() => this.#queues.get(name) === changed && this.#queues.delete(name));
  }

  async #apply<Result>(key: GuideSessionKey, change: Change<Result>): Promise<Result> {
    for (;;) {
      const { version, session: before } = await this.#read(key);
      const statuses = await this.#statuses(key.namespace, before);
      const { session, result } = change(before, statuses);
      if (session === before) return result;
      if (await this.store.replace(key, version, JSON.stringify(session))) return result;
    }
  }

  async #read(key: GuideSessionKey): Promise<{ version: number; session: GuideSession }> {
    const row = await this.store.read(key);
    return row ? { version: row.version, session: JSON.parse(row.state) } : { version: 0, session: NEW_SESSION };
  }

  async #statuses(namespace: string, { recent }: GuideSession): Promise<Statuses> {
    const runs = recent.filter(({ completed }) => !completed).map(({ runId }) => ({ runId, namespace }));
    const found = await Promise.all(runs.map((run) => this.runs.status(run)));
    return new Map(runs.flatMap(({ runId }, index) => (found[index] ? [[runId, found[index]] as const] : [])));
  }
}

function keyOf({ id, namespace }: Principal, guideId: string): GuideSessionKey {
  return { namespace, guideId, caller: hash('sha256', id) };
}
