import type { LiveStep } from './run-history.ts';

export interface TeamRow {
  readonly step: LiveStep;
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
    const called = step.target?.kind;
    const uncalled = step.isPart && step.agent === undefined ? 'note' : 'agent';
    const kind = !called ? uncalled : called === 'model' ? 'turn' : called === 'workflow' ? 'workflow' : 'tool';
    const used = below.flatMap((row) => (row.depth === depth + 1 && row.usage) || []);
    return [{ step, kind, depth, agent, usage: step.usage ?? total(used) }, ...below];
  }

  const isLead = (step: LiveStep) => !step.isPart && parts.get(step)?.some(({ agent }) => agent !== undefined);
  return steps.filter(isLead).flatMap((step) => rowsOf(step, 0));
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
