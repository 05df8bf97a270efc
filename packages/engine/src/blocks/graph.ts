import { evaluate, type GraphBlock, isTruthy, type Json } from '@belay/workflow-model';
import { List, Map as PersistentMap } from 'immutable';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { childPath } from '../paths.ts';
import { memoize, present } from '../plan-index.ts';
import type { Frame } from '../state.ts';
import {
  activePaths,
  type Branches,
  failureToReport,
  joinBranches,
  MOST_STARTED_AT_ONCE,
  NO_BRANCHES,
  withBranchEnded,
} from './branches.ts';

interface GraphProgress extends Branches {
  readonly ready: List<number>;
  /** For each node that is still waiting: how many of the nodes that it needs have succeeded. */
  readonly met: PersistentMap<number, number>;
  /** The slots of the nodes that run alone, in order. */
  readonly alone?: readonly number[];
  readonly failures: number;
  readonly firstFailure: Branches['failure'];
}

const shapeOf = memoize((block: GraphBlock) => {
  const dependents = block.nodes.map((): number[] => []);
  for (const [slot, node] of block.nodes.entries()) for (const need of node.needs) dependents[need]?.push(slot);
  return {
    dependents,
    roots: List(block.nodes.flatMap((node, slot) => (node.needs.length === 0 ? [slot] : []))),
    slots: new Map(block.nodes.map((node, slot) => [node.block.id, slot])),
  };
});

export const graph: BlockModule<GraphBlock, GraphProgress> = {
  enter(interpreter, block, frame) {
    const { roots } = shapeOf(block);
    const scope = interpreter.scope(frame);
    const alone = block.nodes.flatMap((node, slot) =>
      node.alone && isTruthy(evaluate(node.alone, scope)) ? [slot] : [],
    );
    proceed(interpreter, block, frame, {
      ...NO_BRANCHES,
      ...(alone.length > 0 && { alone }),
      ready: roots,
      met: PersistentMap(),
      failures: 0,
      firstFailure: null,
    });
  },

  resume: (interpreter, block, frame) => proceed(interpreter, block, frame, frame.progress),

  childEnded(interpreter, block, frame, child, outcome) {
    const progress = withBranchEnded(frame.progress, child, outcome);
    if (outcome.ok) return proceed(interpreter, block, frame, withNeedMet(block, progress, child.slot));
    const failures = progress.failures + 1;
    const firstFailure = failureToReport(progress.firstFailure, outcome);
    const lost = block.nodes.length - failures < quorumOf(block);
    proceed(interpreter, block, frame, { ...progress, failures, firstFailure, failure: lost ? firstFailure : null });
  },

  children: activePaths,

  nodeResult(block, progress, id) {
    const slot = shapeOf(block).slots.get(id);
    return slot === undefined ? undefined : progress.results.get(slot, null);
  },
};

function quorumOf(block: GraphBlock): number {
  return Math.min(block.quorum ?? block.nodes.length, block.nodes.length);
}

function withNeedMet(block: GraphBlock, progress: GraphProgress, slot: number): GraphProgress {
  let { ready, met } = progress;
  for (const dependent of shapeOf(block).dependents[slot] ?? []) {
    const count = met.get(dependent, 0) + 1;
    if (count < (block.nodes[dependent]?.needs.length ?? 0)) met = met.set(dependent, count);
    else [ready, met] = [ready.push(dependent), met.delete(dependent)];
  }
  return { ...progress, ready, met };
}

function proceed(interpreter: Interpreter, block: GraphBlock, frame: Frame, progress: GraphProgress): void {
  const result = () => collect(block, progress);
  if (progress.results.size >= quorumOf(block)) return joinBranches(interpreter, frame, progress, result);
  let { active, ready } = progress;
  const limit = block.limit ?? Number.POSITIVE_INFINITY;
  for (let started = 0; !progress.failure && ready.size > 0 && active.size < limit; started++) {
    const place = firstAllowed(progress, ready);
    if (place === -1) break;
    if (started === MOST_STARTED_AT_ONCE) {
      interpreter.requeue(frame);
      break;
    }
    const slot = ready.get(place, 0);
    const node = present(block.nodes[slot], `node ${slot}`).block;
    const path = childPath(frame.path, node.id);
    interpreter.spawn(node, { path, parent: frame.path, slot, writes: block.shared ? undefined : PersistentMap() });
    [active, ready] = [active.set(slot, path), place === 0 ? ready.shift() : ready.delete(place)];
  }
  // Nothing is running and too few nodes have succeeded, so each remaining node needs one that failed.
  if (active.size === 0)
    return joinBranches(interpreter, frame, { ...progress, failure: progress.firstFailure }, result);
  interpreter.update(frame, { progress: { ...progress, active, ready } });
}

/**
 * The index in `ready` of the first node that may start, or -1. A node that runs alone waits for all the nodes before
 * it, and holds back all those after it. So the ones before it are done when the number of results equals its slot.
 */
function firstAllowed({ alone, results }: GraphProgress, ready: List<number>): number {
  const barrier = alone?.find((slot) => !results.has(slot));
  if (barrier === undefined) return 0;
  return ready.findIndex((slot) => slot < barrier || (slot === barrier && results.size === barrier));
}

function collect(block: GraphBlock, { results }: GraphProgress): Json {
  if (block.collect === 'list') return block.nodes.map((_, slot) => results.get(slot, null));
  return Object.fromEntries(block.nodes.map((node, slot) => [node.block.id, results.get(slot, null)]));
}
