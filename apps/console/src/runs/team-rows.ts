import { asText, describeShortening, isJsonObject, type Json } from '@belay/workflow-model';
import type { LiveStep } from './run-history.ts';
import { describeTarget } from './wording.ts';

export interface TeamRow {
  readonly step: LiveStep;
  /** A note is what Belay does for an agent, such as taking its thread or shortening its conversation. */
  readonly kind: 'agent' | 'turn' | 'tool' | 'workflow' | 'note';
  readonly depth: number;
  /** The agent that it is, or that takes the turn. */
  readonly agent: string | undefined;
  /** For an agent that is still at work: what has been used beneath it so far. */
  readonly usage: LiveStep['usage'];
}

const isSubAgent = ({ agent, target }: LiveStep) => agent !== undefined && !target;

export function hasTeam(steps: readonly LiveStep[]): boolean {
  return steps.some((step) => isSubAgent(step) || (step.isPart && step.target?.kind === 'workflow'));
}

/** Each agent step with all that happened beneath it, parents first. Agents that work at once are kept apart. */
export function teamRows(steps: readonly LiveStep[]): TeamRow[] {
  const byPath = new Map(steps.map((step) => [step.path, step]));
  const parts = Map.groupBy(steps, ({ path, isPart }) =>
    isPart
      ? [...path.matchAll(/[/[]/g)].map(({ index }) => byPath.get(path.slice(0, index))).findLast(Boolean)
      : undefined,
  );

  function rowsOf(step: LiveStep, depth: number): TeamRow[] {
    const own = parts.get(step) ?? [];
    const below = own.flatMap((part) => rowsOf(part, depth + 1));
    const agent = step.agent ?? own.find((part) => !isSubAgent(part) && part.agent !== undefined)?.agent;
    const used = below.flatMap((row) => (row.depth === depth + 1 && row.usage) || []);
    return [{ step, kind: kindOf(step), depth, agent, usage: step.usage ?? total(used) }, ...below];
  }

  const isLead = (step: LiveStep) => !step.isPart && parts.get(step)?.some(({ agent }) => agent !== undefined);
  return steps.filter(isLead).flatMap((step) => rowsOf(step, 0));
}

function kindOf(step: LiveStep): TeamRow['kind'] {
  const called = step.target?.kind;
  if (!called) return !step.isPart || isSubAgent(step) ? 'agent' : 'note';
  return called === 'model' ? 'turn' : called === 'workflow' ? 'workflow' : 'tool';
}

export function titleOf({ step, kind, agent }: TeamRow): string {
  if (kind === 'agent') return agent ?? step.id;
  if (kind === 'workflow') return `Child run of ${describeTarget(step)}`;
  if (kind === 'tool') return describeTarget(step) ?? step.id;
  const [, name = '', visit = '1'] = /([^/#]+)(?:#(\d+))?$/.exec(step.path) ?? [];
  const title = `${name.charAt(0).toUpperCase()}${name.slice(1)}`;
  return kind === 'note' ? title : `${title} ${visit}`;
}

export function detailOf({ step: { id, path, input, output, isPart, warning, ended_at }, kind }: TeamRow): string {
  const shortened = describeShortening(id, path, output);
  if (shortened) return shortened;
  if (kind === 'agent') return isPart ? `Asked: ${textAt(input, 'message')}` : `Step ${id}`;
  if (kind === 'note') {
    if (ended_at === null && warning) return warning;
    if (isJsonObject(input) && input.thread !== undefined) return input.thread === null ? 'None' : asText(input.thread);
    return typeof output === 'string' ? output : '';
  }
  if (kind !== 'turn') return JSON.stringify(input);
  if (isJsonObject(output) && output.correction) return `Sent back. ${textAt(output.failure ?? null, 'message')}`;
  const calls = isJsonObject(output) && Array.isArray(output.tool_calls) ? output.tool_calls : [];
  const names = calls.map((call: Json) => textAt(call, 'name'));
  return textAt(output, 'text') || (names.length > 0 ? `Calls ${names.join(', ')}` : '');
}

function textAt(value: Json, key: string): string {
  const text = isJsonObject(value) ? value[key] : undefined;
  return typeof text === 'string' ? text : '';
}

function total(used: readonly NonNullable<LiveStep['usage']>[]): LiveStep['usage'] {
  if (used.length === 0) return null;
  const sum = (key: keyof (typeof used)[number]) => used.reduce((all, one) => all + (one[key] ?? 0), 0);
  const isPriced = used.every(({ cost }) => cost !== undefined);
  return {
    input_tokens: sum('input_tokens'),
    output_tokens: sum('output_tokens'),
    ...(isPriced && { cost: sum('cost') }),
  };
}
