import type { RunSummary } from '@belay/client';
import { formatCost } from '@belay/workflow-model';
import { counted } from '../ui/counted.ts';
import type { LiveStep } from './run-history.ts';

/** Ids that were made at about the same time start alike, so it is the end that tells them apart. */
export const shortId = (id: string) => id.slice(-8);

export const describeUsage = (usage: NonNullable<RunSummary['usage']>) =>
  `${usage.input_tokens.toLocaleString('en')} tokens in, ${usage.output_tokens.toLocaleString('en')} out${usage.cost === undefined ? '' : `, cost ${formatCost(usage.cost)}`}`;

export function describeTarget({ target }: LiveStep): string | undefined {
  if (!target) return undefined;
  const { kind, ...names } = target;
  const named = Object.values(names).filter((name) => typeof name === 'string');
  const name = named.length > 0 ? named.join('.') : kind.replace('_', ' ');
  return target.kind === 'tool' && target.dangerous ? `${name} (dangerous)` : name;
}

export function describeDone(steps: readonly LiveStep[]): string {
  return `${counted(steps.filter(({ status, isPart }) => status === 'completed' && !isPart).length, 'step')} done`;
}

export function describeQueue({ key, limit }: { readonly key: string | null; readonly limit: number }): string {
  return `Only ${limit} at a time ${key === null ? 'for this workflow' : `for the key “${key}”`}`;
}
