import { childPath, PROBE_SUFFIX, SETTLE_SUFFIX, START_STEP } from '@belay/engine';
import { type Block, didYouMean, listNames, type Plan, type Problem, quote, UNDO_SUFFIX } from '@belay/workflow-model';

export type Subject = 'call' | 'item';
type Reading = { readonly name: string } | { readonly path: string } | { readonly problem: Problem };

const VISITS_AND_ROUNDS = /#\d+|\[\d+\]/g;

/** The names and paths by which a case may speak of a plan's steps. */
export class StepKeys {
  readonly #steps = new Set<string>();
  readonly #agents = new Set<string>();
  readonly #inputs = new Set<string>();
  readonly #names = { call: new Set<string>(), item: new Set<string>() };
  /** Paths without their visits and rounds, each with an example. */
  readonly #shapes = { call: new Map<string, string>(), item: new Map<string, string>() };

  constructor(plan: Plan) {
    this.#survey(plan.root, '', plan.format === 'steps');
  }

  /** Whether the step asks for free input. Its answer is the user's data, so `yes` must stay text. */
  takesInput(name: string): boolean {
    return this.#inputs.has(name);
  }

  /**
   * Reads a key as a step's name or as a path. A key that is a step's id is always a name, so `#1` can be added to mean
   * the path of its first visit.
   */
  read(key: string, subject: Subject): Reading {
    const names = this.#names[subject];
    // A policy can hold any run at its start.
    if (key === START_STEP && subject === 'item') return { name: key };
    // belay.yaml can give any call a probe, so the plan does not show which have one.
    if (key.endsWith(PROBE_SUFFIX) && this.#names.call.has(key.slice(0, -PROBE_SUFFIX.length))) return { name: key };
    const probed = /^(.*)\/probe(#\d+)?$/s.exec(key)?.[1];
    if (probed !== undefined && this.#shapes.call.has(shapeOf(probed))) return { path: key.replace(/#1(?!\d)/g, '') };
    if (names.has(key) || this.#isAgentTool(key)) return { name: key };
    if (this.#steps.has(key)) {
      const message = `The step ${quote(key)} ${subject === 'call' ? 'makes no call' : 'opens no work item'}.`;
      return { problem: { code: 'wrong_step', message, hint: this.#choices(subject) } };
    }
    if (!/[/#[]/.test(key)) {
      const hint = didYouMean(key, names) ?? this.#choices(subject);
      return { problem: { code: 'unknown_step', message: `The workflow has no step ${quote(key)}.`, hint } };
    }
    const shapes = this.#shapes[subject];
    if (shapes.get(shapeOf(key))?.match(/\[/g)?.length === key.match(/\[/g)?.length && shapes.has(shapeOf(key)))
      return { path: key.replace(/#1(?!\d)/g, '') };
    const hint = didYouMean(key, shapes.values()) ?? `Paths look like these: ${listNames([...shapes.values()])}.`;
    return { problem: { code: 'unknown_step', message: `No step can have the path ${quote(key)}.`, hint } };
  }

  #isAgentTool(key: string): boolean {
    return !/[/#[]/.test(key) && [...this.#agents].some((step) => key.startsWith(`${step}.`));
  }

  #choices(subject: Subject): string {
    const names = [...this.#names[subject]];
    return names.length === 0 ? 'None of its steps could use it.' : `Choose from: ${listNames(names)}.`;
  }

  #survey(block: Block, path: string, hasAgents: boolean): void {
    if (block.step !== undefined) this.#steps.add(block.step);
    switch (block.kind) {
      case 'each':
        return this.#survey(block.body, childPath(`${path}[0]`, block.body.id), hasAgents);
      case 'flow':
      case 'graph':
        for (const node of block.nodes) this.#survey(node.block, childPath(path, node.block.id), hasAgents);
        return;
      case 'call':
        if (hasAgents && block.target.kind === 'chosen') this.#agents.add(block.step);
        // Any call can open a work item: it may need approval, or its outcome may be unknown.
        for (const subject of ['call', 'item'] as const) this.#add(subject, block.step, path);
        if (block.compensate || block.target.kind === 'workflow')
          for (const subject of ['call', 'item'] as const) {
            this.#add(subject, block.step + UNDO_SUFFIX, childPath(path, 'undo'));
            if (block.target.kind !== 'workflow')
              this.#add(subject, block.step + SETTLE_SUFFIX, childPath(path, 'settle'));
          }
        return;
      case 'wait':
        if (block.item?.kind === 'input') this.#inputs.add(block.step).add(shapeOf(path));
        if (block.item) this.#add('item', block.step, path);
        return;
      case 'event':
        return this.#add('item', block.step, path);
      case 'thread':
      case 'set':
      case 'end':
        return;
      default:
        return block satisfies never;
    }
  }

  #add(subject: Subject, step: string, path: string): void {
    this.#names[subject].add(step);
    this.#shapes[subject].set(shapeOf(path), path);
  }
}

export function shapeOf(path: string): string {
  return path.replace(VISITS_AND_ROUNDS, '');
}
