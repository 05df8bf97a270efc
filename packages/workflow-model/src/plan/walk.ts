import type { Block } from './blocks.ts';

function childBlocks(block: Block): readonly Block[] {
  switch (block.kind) {
    case 'flow':
    case 'graph':
      return block.nodes.map((node) => node.block);
    case 'each':
      return [block.body];
    case 'call':
      return block.compensate ? [block.compensate] : [];
    case 'wait':
    case 'event':
    case 'thread':
    case 'set':
    case 'end':
      return [];
  }
}

/** Every block of a tree, parents first. Snapshots name blocks by their place in this list. */
export function listBlocks(root: Block): Block[] {
  const blocks: Block[] = [];
  const visit = (block: Block): void => {
    blocks.push(block);
    childBlocks(block).forEach(visit);
  };
  visit(root);
  return blocks;
}
