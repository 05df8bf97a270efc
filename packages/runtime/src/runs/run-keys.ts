import { hash } from 'node:crypto';
import {
  asLabel,
  BelayError,
  evaluateRunKeys,
  type JsonObject,
  type Labels,
  labelProblem,
  type Plan,
  tooManyLabels,
} from '@belay/workflow-model';
import type { NewRun, StoredKeys } from '../ports/run-store.ts';

/** What `StoredKeys.queue` holds. `key` is only for showing, and may be cut short. */
export interface StoredQueue {
  readonly id: string;
  readonly key: string | null;
  readonly limit: number;
}

/** Whose keys they are. Revisions share theirs, and an unregistered document has none in common with any revision. */
export type KeyOwner = Pick<NewRun, 'namespace' | 'workflowId' | 'revision'>;

/**
 * Evaluates a plan's labels and keys for a new run, and gives undefined if the run has none. The `given` labels win
 * over the plan's. Keys are hashed, so any text will do as one. Only a call through a toolset, for which `isCall` is
 * true, may have both the labels `toolset` and `tool`, since approvers know such a call by them.
 */
export function keysOfRun(
  plan: Plan,
  input: JsonObject,
  owner: KeyOwner,
  given?: Labels,
  isCall = false,
): StoredKeys | undefined {
  if (!plan.keys && !given) return undefined;
  const { idempotencyKey, concurrency, labels: own } = evaluateRunKeys(plan, input);
  const all = { ...own, ...given };
  if (!isCall && marksCall(all)) {
    const message = 'The labels "toolset" and "tool" together mark a call through a toolset. Rename one of them.';
    throw new BelayError('invalid_request', message);
  }
  const labels = Object.entries(all);
  const problem = tooManyLabels(labels.length) ?? labels.map((label) => labelProblem(...label)).find(Boolean);
  if (problem) throw new BelayError('invalid_request', problem);
  const digest = (kind: string, key: string | null) =>
    hash('sha256', JSON.stringify([owner.namespace, owner.workflowId, owner.revision !== null, kind, key]));
  const queue: StoredQueue | null = concurrency && {
    id: digest('queue', concurrency.key),
    key: concurrency.key === null ? null : asLabel(concurrency.key),
    limit: concurrency.limit,
  };
  return {
    labels: labels.length > 0 ? JSON.stringify(Object.fromEntries(labels)) : null,
    // A chat is no duplicate of a run of one of its guide's jobs.
    idempotencyKey: idempotencyKey === null ? null : digest(plan.keys?.isChat ? 'chat' : 'run', idempotencyKey),
    queue: queue && JSON.stringify(queue),
  };
}

export function marksCall(labels: Labels): boolean {
  return 'toolset' in labels && 'tool' in labels;
}
