import { type Block, listBlocks, type Plan } from '@belay/workflow-model';
import { handoffBlock } from './handoff-block.ts';

/** Plans never change, so whatever is worked out from one is worked out once. */
export function derived<Source extends object, Value>(compute: (source: Source) => Value): (source: Source) => Value {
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

const indexOf = derived((plan: Plan) => {
  const blocks = listBlocks(plan.root);
  return { blocks, numbers: new Map(blocks.map((block, number) => [block, number])) };
});

/** The complement of a block's number stands for a handoff of that block's work item. */
export function blockAt(plan: Plan, number: number): Block {
  if (number < 0) return handoffBlock(blockAt(plan, ~number).step ?? '');
  return present(indexOf(plan).blocks[number], `block ${number}`);
}

export function numberOf(plan: Plan, block: Block): number {
  return present(indexOf(plan).numbers.get(block), `block ${block.id}`);
}

/** For lookups that only a plan which does not belong to the run could fail. */
export function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The plan has no ${what}.`);
  return value;
}
