import type { Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { Interpreter } from '../interpreter.ts';
import type { Failure, Frame, Jump, Outcome } from '../state.ts';

/** What `graph` and `each` both keep about their children, by slot. */
export interface Branches {
  readonly active: Map<number, string>;
  readonly results: Map<number, Json>;
  readonly written: Map<number, readonly (readonly [string, Json])[]>;
  /** The failure that the block ends with, once its running children have finished. */
  readonly failure: Failure | Jump | null;
}

export const NO_BRANCHES: Branches = { active: Map(), results: Map(), written: Map(), failure: null };

/** The most children that a block starts in one go. It then requeues itself, so that handling one event stays short. */
export const MOST_STARTED_AT_ONCE = 64;

export function withBranchEnded<B extends Branches>(branches: B, child: Frame, outcome: Outcome): B {
  const active = branches.active.delete(child.slot);
  if (!outcome.ok && !('label' in outcome.failure)) return { ...branches, active };
  const results = outcome.ok ? branches.results.set(child.slot, outcome.value) : branches.results;
  const written = child.writes?.size ? branches.written.set(child.slot, [...child.writes]) : branches.written;
  return { ...branches, active, results, written };
}

/** The failure that the block will end with: the first one, except that a real failure replaces an earlier jump. */
export function failureToReport(first: Branches['failure'], outcome: Outcome): Branches['failure'] {
  if (outcome.ok) return first;
  return first === null || ('label' in first && !('label' in outcome.failure)) ? outcome.failure : first;
}

/** Merges what the branches that did not fail wrote, in declared order, and ends the block. */
export function joinBranches(interpreter: Interpreter, frame: Frame, branches: Branches, result: () => Json): void {
  interpreter.update(frame, { progress: branches });
  for (const writes of inSlotOrder(branches.written)) {
    for (const [name, value] of writes) interpreter.assign(frame, name, value);
  }
  if (branches.failure) interpreter.settle(frame, { ok: false, failure: branches.failure });
  else interpreter.succeed(frame, result());
}

export function activePaths(branches: Branches): string[] {
  return inSlotOrder(branches.active);
}

function inSlotOrder<Value>(bySlot: Map<number, Value>): Value[] {
  return [...bySlot].toSorted(([a], [b]) => a - b).map(([, value]) => value);
}
