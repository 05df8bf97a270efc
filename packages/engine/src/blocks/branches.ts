import type { Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { Failure, Frame, Outcome } from '../state.ts';
import type { Turn } from '../turn.ts';

/** What `graph` and `each` both keep about their children, by slot. */
export interface Branches {
  readonly active: Map<number, string>;
  readonly results: Map<number, Json>;
  readonly written: Map<number, readonly (readonly [string, Json])[]>;
  /** The failure that the block ends with, once its running children have finished. */
  readonly failure: Failure | null;
}

export const NO_BRANCHES: Branches = { active: Map(), results: Map(), written: Map(), failure: null };

/** More than this many children are started over several transitions, to keep each one short. */
export const MOST_STARTED_AT_ONCE = 64;

export function withBranchEnded<B extends Branches>(branches: B, child: Frame, outcome: Outcome): B {
  const active = branches.active.delete(child.slot);
  if (!outcome.ok) return { ...branches, active };
  const results = branches.results.set(child.slot, outcome.value);
  const written = child.writes?.size ? branches.written.set(child.slot, [...child.writes]) : branches.written;
  return { ...branches, active, results, written };
}

/** Merges what the successful branches wrote, in declared order, and ends the block. */
export function joinBranches(turn: Turn, frame: Frame, branches: Branches, result: () => Json): void {
  turn.update(frame, { progress: branches });
  for (const writes of inSlotOrder(branches.written)) {
    for (const [name, value] of writes) turn.assign(frame, name, value);
  }
  if (branches.failure) turn.settle(frame, { ok: false, failure: branches.failure });
  else turn.succeed(frame, result());
}

export function activePaths(branches: Branches): string[] {
  return inSlotOrder(branches.active);
}

function inSlotOrder<Value>(bySlot: Map<number, Value>): Value[] {
  return [...bySlot].toSorted(([a], [b]) => a - b).map(([, value]) => value);
}
