import { findExpressions, OPENING } from '../expressions/cel/embedded.ts';
import { parseExpression } from '../expressions/cel/parse.ts';
import type { Block } from '../plan/blocks.ts';
import type { Plan } from '../plan/plan.ts';
import { listBlocks } from '../plan/walk.ts';
import { RUN_FIELDS } from './compile-expression.ts';
import { canBeReferenced } from './steps/references.ts';

// What an editor needs to complete and to rewrite expressions.

export interface NameInScope {
  readonly name: string;
  /** The fields that are known without a tool's schema. */
  readonly fields: readonly string[];
}

/** The names that expressions in a plan, or a draft, can read. Given a graph's node, `nodes` has only its ancestors. */
export function namesInScope(plan: Plan, node?: string): NameInScope[] {
  const usual = [
    { name: 'input', fields: plan.inputs.map(({ name }) => name) },
    { name: 'now', fields: [] },
    { name: 'run', fields: RUN_FIELDS },
  ];
  if (plan.format === 'graph') return [...usual, { name: 'nodes', fields: nodesBefore(plan.root, node) }];
  const blocks = listBlocks(plan.root);
  const bare = (names: readonly string[]) => [...new Set(names)].map((name) => ({ name, fields: [] }));
  if (plan.format === 'guide') {
    const slugs = blocks.flatMap(({ step }) => (step === undefined || step.includes(':') ? [] : [step]));
    return [...usual, { name: 'steps', fields: [...new Set(slugs)] }, ...bare(['previous', 'item'])];
  }
  const variables = blocks.flatMap(variablesOf).filter(canBeReferenced);
  return [...usual.filter(({ name }) => !variables.includes(name)), ...bare(variables)];
}

function variablesOf(block: Block): string[] {
  const names = block.output === undefined ? [] : [block.output];
  if (block.kind === 'set') return [...names, ...block.assignments.map(([name]) => name)];
  if (block.kind === 'each') return [...names, block.as, block.indexAs ?? ''];
  if (block.kind !== 'flow') return names;
  const errors = block.nodes.flatMap(({ onError = [] }) => onError.map(({ variable = '' }) => variable));
  return [...names, ...errors, ...(block.locals ?? []).map(([name]) => name)];
}

function nodesBefore(root: Block, id: string | undefined): string[] {
  if (root.kind !== 'graph') return [];
  const before = new Set(root.nodes.find(({ block }) => block.id === id)?.needs);
  for (const index of before) for (const earlier of root.nodes[index]?.needs ?? []) before.add(earlier);
  return root.nodes.filter((_, index) => id === undefined || before.has(index)).map(({ block }) => block.id);
}

/** Renames a field of `nodes` or `input` in each `${{ }}` of a text, and leaves all else as it is written. */
export function renameInExpressions(text: string, name: string, from: string, to: string): string {
  const places = findExpressions(text).flatMap(({ start, source }) =>
    parseExpression(source).reads.flatMap((read) => {
      const { firstField: field } = read;
      if (read.name !== name || read.path[0] !== from || !field) return [];
      return [{ start: start + OPENING.length + field.start, end: start + OPENING.length + field.end }];
    }),
  );
  const isWord = /^[A-Za-z_]\w*$/.test(to) && !['in', 'true', 'false', 'null'].includes(to);
  return places
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end }) => {
      const [, before = '', mark = ''] = /^([^.[]*)[.[]\s*(\??)/.exec(edited.slice(start, end)) ?? [];
      const access = isWord ? `.${mark}${to}` : `[${mark}${JSON.stringify(to)}]`;
      return edited.slice(0, start) + before + access + edited.slice(end);
    }, text);
}
