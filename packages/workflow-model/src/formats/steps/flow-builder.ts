import { literal } from '../../expressions/build.ts';
import type { Block, FlowBlock, FlowNode } from '../../plan/blocks.ts';
import type { OutlinedStep, StepList } from './outline.ts';
import { HIDDEN } from './references.ts';

/** How a nested list of steps, such as a loop's body, relates to the flow around it. */
interface Nesting {
  readonly outer: FlowBuilder;
  /** The variables that exist only inside it. */
  readonly locals: readonly string[];
  /** Collects the jumps out of it that land in the outer flow, by label. */
  readonly landings: Map<string, number | null>;
}

/**
 * Builds the flow block for one list of steps. The steps keep their indexes as nodes, and helper nodes come after them.
 */
export class FlowBuilder {
  readonly list: StepList;
  readonly #nesting: Nesting | undefined;
  readonly #helpers: FlowNode[] = [];
  readonly #hidden = new Set<string>();
  readonly #exits = new Map<string, number>();

  constructor(list: StepList, nesting?: Nesting) {
    this.list = list;
    this.#nesting = nesting;
  }

  isLocal(name: string): boolean {
    const nesting = this.#nesting;
    return nesting !== undefined && (nesting.locals.includes(name) || nesting.outer.isLocal(name));
  }

  /** Declares a variable that the workflow can neither name nor see. */
  hiddenVariable(purpose: string): string {
    this.#hidden.add(HIDDEN + purpose);
    return HIDDEN + purpose;
  }

  /** Adds a node that is not a step. Its id starts with a space, which no step's id can, because those are trimmed. */
  addHelper(node: (id: string) => FlowNode): number {
    this.#helpers.push(node(` ${this.#helpers.length}`));
    return this.list.steps.length + this.#helpers.length - 1;
  }

  /** The node that leads to a step, or with null to the end of the run. Undefined if the step is out of reach. */
  routeTo(label: string, target: OutlinedStep | null): number | null | undefined {
    if (this.#holds(target)) return target?.index ?? null;
    let nesting = this.#nesting;
    while (nesting && !nesting.outer.#holds(target)) nesting = nesting.outer.#nesting;
    if (!nesting) return undefined;
    nesting.landings.set(label, target?.index ?? null);
    const exit =
      this.#exits.get(label) ??
      this.addHelper((id) => ({ block: { kind: 'end', id, outcome: { kind: 'leave', label } }, next: [] }));
    this.#exits.set(label, exit);
    return exit;
  }

  build(steps: readonly FlowNode[]): FlowBlock {
    const locals = [...this.#hidden].map((name) => [name, literal(null)] as const);
    return { kind: 'flow', id: '', nodes: [...steps, ...this.#helpers], ...(locals.length > 0 && { locals }) };
  }

  #holds(target: OutlinedStep | null): boolean {
    return target ? target.list === this.list : this.#nesting === undefined;
  }
}

/** If the flow has one node and adds nothing to it, this gives that node's block, which can replace the flow. */
export function soleBlock({ nodes: [node, second], locals }: FlowBlock): Block | undefined {
  if (!node || second || locals || node.onError || node.onLeave) return undefined;
  return node.next.every(({ to }) => to === null) ? node.block : undefined;
}
