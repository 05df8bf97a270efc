import { BelayError, describeType, type EachBlock, evaluate, isJsonList, type Json } from '@belay/workflow-model';
import { Map } from 'immutable';
import type { BlockModule, Interpreter } from '../interpreter.ts';
import { roundPath } from '../paths.ts';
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

interface EachProgress extends Branches {
  readonly items: readonly Json[];
  readonly next: number;
}

export const each: BlockModule<EachBlock, EachProgress> = {
  enter(interpreter, block, frame) {
    const items = evaluate(block.over, interpreter.scope(frame));
    if (!isJsonList(items))
      throw new BelayError('not_a_list', `The loop needs a list, and got ${describeType(items)}.`);
    if (items.length > block.max) {
      throw new BelayError('loop_limit', `The list has ${items.length} items, and the loop's max is ${block.max}.`);
    }
    proceed(interpreter, block, frame, { ...NO_BRANCHES, items, next: 0 });
  },

  resume: (interpreter, block, frame) => proceed(interpreter, block, frame, frame.progress),

  childEnded(interpreter, block, frame, child, outcome) {
    const progress = withBranchEnded(frame.progress, child, outcome);
    proceed(interpreter, block, frame, { ...progress, failure: failureToReport(progress.failure, outcome) });
  },

  children: activePaths,
};

function proceed(interpreter: Interpreter, block: EachBlock, frame: Frame, progress: EachProgress): void {
  const { items, failure } = progress;
  let { active, next } = progress;
  for (; !failure && next < items.length && active.size < block.concurrency; next++) {
    if (next - progress.next === MOST_STARTED_AT_ONCE) {
      interpreter.requeue(frame);
      break;
    }
    const path = roundPath(frame.path, next, block.body.id);
    const locals = Map<string, Json>()
      .set(block.as, items[next] ?? null)
      .set(block.indexAs, next);
    const writes = block.concurrency > 1 ? Map<string, Json>() : undefined;
    interpreter.spawn(block.body, { path, parent: frame.path, slot: next, locals, writes });
    active = active.set(next, path);
  }
  if (active.size > 0) interpreter.update(frame, { progress: { ...progress, active, next } });
  else joinBranches(interpreter, frame, progress, () => items.map((_, round) => progress.results.get(round, null)));
}
