import { literal } from '../expressions/build.ts';
import type { SetBlock } from './blocks.ts';
import type { Expression } from './expression.ts';

/** Sets variables, and is not shown in the history. */
export function assign(id: string, assignments: SetBlock['assignments']): SetBlock {
  return { kind: 'set', id, assignments, result: literal(null) };
}

/** Works out a value, which is the block's result. */
export function give(id: string, result: Expression, more: Partial<SetBlock> = {}): SetBlock {
  return { kind: 'set', id, assignments: [], result, ...more };
}
