import { type Block, type CallBlock, listBlocks, type Plan, UNDO_SUFFIX, variable } from '@belay/workflow-model';
import { startBlockOf } from './policies/start-step.ts';
import type { Frame } from './state.ts';

/** Caches what is worked out from a plan or a block. That is safe because plans never change. */
export function memoize<Source extends object, Value>(compute: (source: Source) => Value): (source: Source) => Value {
  const cache = new WeakMap<Source, Value>();
  return (source) => {
    let value = cache.get(source);
    if (value === undefined) {
      value = compute(source);
      cache.set(source, value);
    }
    return value;
  };
}

const indexOf = memoize((plan: Plan) => {
  const blocks = listBlocks(plan.root);
  return { blocks, numbers: new Map(blocks.map((block, number) => [block, number])) };
});

/** The block that a frame runs. */
export function blockOf(plan: Plan, { block: number, role, duty }: Frame): Block {
  if (role === 'start') return startBlockOf(plan);
  const block = present(indexOf(plan).blocks[number], `block ${number}`);
  if (role === undefined) return block;
  if (role === 'probe') return probeBlock((block.step ?? '') + (duty?.kind === 'call' ? UNDO_SUFFIX : ''));
  if (block.kind === 'call' && role === 'settle') return { ...block, step: block.step + SETTLE_SUFFIX };
  if (block.kind === 'call' && role === 'undo')
    return duty?.kind === 'call' ? present(block.compensate, `undo of ${block.step}`) : childUndoBlock(block);
  return handoffBlock(block.step ?? '');
}

export function numberOf(plan: Plan, block: Block): number {
  return present(indexOf(plan).numbers.get(block), `block ${block.id}`);
}

/** Throws if a lookup in the plan found nothing. That can happen only if a run is given another run's plan. */
export function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The plan has no ${what}.`);
  return value;
}

export const HANDOFF_TARGET = '#to';
export const HANDOFF_REQUEST = '#request';

/** The block of a frame that hands a work item to an agent. No plan holds it: it is a part of the step that waits. */
function handoffBlock(step: string): CallBlock {
  const target = { kind: 'chosen', choice: variable(HANDOFF_TARGET) } as const;
  return { kind: 'call', id: 'handoff', step, target, arguments: variable(HANDOFF_REQUEST), options: {} };
}

export const PROBE_TARGET = '#probe';
export const PROBE_ARGUMENTS = '#arguments';
/** A probe is shown in the history under its step's id, followed by this. */
export const PROBE_SUFFIX = ':probe';

/** The block of a frame that asks whether a call had its effect. No plan holds it either. */
function probeBlock(step: string): CallBlock {
  return {
    kind: 'call',
    id: 'probe',
    step: step + PROBE_SUFFIX,
    target: { kind: 'chosen', choice: variable(PROBE_TARGET) },
    arguments: variable(PROBE_ARGUMENTS),
    options: { retries: 2, onUnknown: 'fail' },
  };
}

/** Ends the id of the step that finds out, before a run is undone, whether a failed step's call had its effect. */
export const SETTLE_SUFFIX = ':settle';

/** The block of a frame that has a completed child run undone. */
function childUndoBlock({ step, target, arguments: values }: CallBlock): CallBlock {
  return { kind: 'call', id: 'undo', step: step + UNDO_SUFFIX, target, arguments: values, options: {} };
}
