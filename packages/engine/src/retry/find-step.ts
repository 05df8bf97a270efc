import { BelayError, didYouMean } from '@belay/workflow-model';
import type { PastStep } from './past-run.ts';

export function isInside({ path }: PastStep, outer: PastStep): boolean {
  return path.startsWith(`${outer.path}/`) || path.startsWith(`${outer.path}[`);
}

/** An id that ran many times names its one unfinished visit. Anything else could confirm a whole loop of effects. */
export function findStep(steps: readonly PastStep[], wanted: string): PastStep {
  const visits: PastStep[] = [];
  const open = new Set<string>();
  for (const step of steps.filter(({ id }) => id === wanted)) {
    const isPart = [...step.path.matchAll(/[/[]/g)].some(({ index }) => open.has(step.path.slice(0, index)));
    if (!isPart) visits.push(step);
    open.add(step.path);
  }
  const unfinished = visits.filter(({ end }) => end?.status !== 'completed');
  const [found, second] = unfinished.length === 1 ? unfinished : visits;
  const exact = steps.find(({ path }) => path === wanted);
  if (found && !second) return found;
  if (exact) return exact;
  if (found && second) {
    throw new BelayError(
      'invalid_request',
      `The step ${JSON.stringify(wanted)} ran ${visits.length} times. Name one by its path, such as ${JSON.stringify(found.path)}.`,
    );
  }
  const hint = didYouMean(wanted, new Set(steps.map(({ id }) => id)));
  throw new BelayError(
    'invalid_request',
    `The run did not get to a step ${JSON.stringify(wanted)}. ${hint ?? ''}`.trim(),
  );
}
