// What a plan can wait for. Stored events are kept only while some run could still take them.
import { groupBy } from '../values/group-by.ts';
import type { Block, EventBlock, FlowBlock } from './blocks.ts';
import type { Plan } from './plan.ts';
import { listBlocks } from './walk.ts';

/** Undefined if only a run can work the name out. */
export function fixedEventName({ name }: EventBlock): string | undefined {
  return name.kind === 'literal' && typeof name.value === 'string' ? name.value : undefined;
}

/** `event:NAME` for each name that it waits for, `any` for a computed one, and `workflow:ID` for each child. */
export function eventInterests({ root }: Plan): string[] {
  const interests = listBlocks(root).flatMap((block) => {
    if (block.kind === 'call' && block.target.kind === 'workflow') return [`workflow:${block.target.workflow}`];
    if (block.kind !== 'event') return [];
    const name = fixedEventName(block);
    return [name === undefined ? 'any' : `event:${name}`];
  });
  return [...new Set(interests)];
}

/**
 * The event steps whose key is the only one that a run can wait for under their name. Either no other step has the name
 * and this one runs once, or all that have it share a key that cannot change.
 */
export function soleWaits(plan: Plan): Set<Block> {
  if (eventInterests(plan).some((interest) => !interest.startsWith('event:'))) return new Set();
  const blocks = listBlocks(plan.root);
  const repeated = new Set(blocks.flatMap(repeatedChildren).flatMap(listBlocks));
  const waits = blocks.filter((block) => block.kind === 'event');
  const haveOneKey = (group: readonly EventBlock[]) => {
    if (group.length === 1 && !group.some((block) => repeated.has(block))) return true;
    const keys = new Set(group.map(unchangingKey));
    return keys.size === 1 && !keys.has(undefined);
  };
  return new Set([...groupBy(waits, fixedEventName).values()].filter(haveOneKey).flat());
}

function unchangingKey({ key }: EventBlock): string | undefined {
  if (key?.kind === 'literal') return JSON.stringify({ value: key.value });
  return key?.kind === 'path' && key.root.kind === 'input' ? JSON.stringify(key.path) : undefined;
}

function repeatedChildren(block: Block): Block[] {
  if (block.kind === 'each') return [block.body];
  if (block.kind !== 'flow') return [];
  const waits = (inner: Block) => listBlocks(inner).some(({ kind }) => kind === 'event');
  return block.nodes.flatMap((node, index) => (waits(node.block) && leadsToItself(block, index) ? [node.block] : []));
}

function leadsToItself({ nodes }: FlowBlock, start: number): boolean {
  const reached = new Set([start]);
  for (const index of reached) {
    const { next = [], onError = [], onLeave = [] } = nodes[index] ?? {};
    for (const { to } of [...next, ...onError, ...onLeave]) {
      if (to === start) return true;
      if (to !== null) reached.add(to);
    }
  }
  return false;
}
