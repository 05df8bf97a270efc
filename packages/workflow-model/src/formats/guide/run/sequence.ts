import { apply, isLiteral, joined, literal } from '../../../expressions/build.ts';
import type { Block, EndBlock, FlowBlock, FlowNode } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { assign } from '../../../plan/set-blocks.ts';

interface Branch {
  readonly when: Expression;
  readonly run: Block;
  readonly otherwise?: Block;
}

export type Part = Block | Branch | false | undefined;

/** Runs its parts from top to bottom. Its result is that of the last block to run. */
export function sequence(id: string, parts: readonly Part[], more: Partial<FlowBlock> = {}): FlowBlock {
  const nodes: FlowNode[] = [];
  const add = (block: Block, next: FlowNode['next']) => nodes.push({ block, next });
  for (const part of parts.map(settled)) {
    if (!part) continue;
    const at = nodes.length;
    if ('kind' in part) {
      add(part, [{ to: at + 1 }]);
      continue;
    }
    const end = at + (part.otherwise ? 3 : 2);
    // The id starts with a space so that it cannot collide with another block's.
    add(assign(` ${at}`, []), [{ when: part.when, to: at + 1 }, { to: at + 2 }]);
    add(part.run, [{ to: end }]);
    if (part.otherwise) add(part.otherwise, [{ to: end }]);
  }
  const closed = nodes.map(({ block, next }) => ({
    block,
    next: next.map((transition) => (transition.to === nodes.length ? { ...transition, to: null } : transition)),
  }));
  return { kind: 'flow', id, nodes: closed, ...more };
}

function settled(part: Part): Part {
  if (!part || 'kind' in part || !isLiteral(part.when)) return part;
  return part.when.value === true ? part.run : part.otherwise;
}

export function failure(id: string, code: string, ...message: (string | Expression)[]): EndBlock {
  return { kind: 'end', id, outcome: { kind: 'failure', code, message: joined(...message) } };
}

export const ALWAYS = literal(true);
export const NEVER = literal(false);

export function isAlways(test: Expression): boolean {
  return isLiteral(test) && test.value === true;
}

export function allOf(tests: readonly Expression[]): Expression {
  const [first = ALWAYS, ...rest] = tests.filter((test) => !isAlways(test));
  return rest.length === 0 ? first : apply('all', first, ...rest);
}

export function not(test: Expression): Expression {
  return isAlways(test) ? NEVER : apply('not', test);
}
