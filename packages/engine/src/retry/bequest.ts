import { BelayError, suggest } from '@belay/workflow-model';
import type { Failure } from '../state.ts';
import type { EarlierEnd, EarlierStep } from './earlier-step.ts';
import type { PastRun, PastStep } from './past-run.ts';

export interface RetryChoice {
  /** A step's id or path. Without it, the retry starts where the run failed. */
  readonly from?: string | undefined;
  /** Whether whoever names the step may decide that its call is made again. */
  readonly mayConfirm?: boolean;
}

/** What a retry takes over from a run, which includes what that run took over and did not do again. */
export function bequest(
  run: PastRun,
  inherited: readonly EarlierStep[],
  error: Failure | null,
  choice: RetryChoice,
): EarlierStep[] {
  const steps = [...run.steps.values()];
  const lastStart = steps.at(-1)?.startedAt ?? 0;
  const isCause = ({ end }: PastStep) =>
    error !== null && end?.error?.step === error.step && end.error.message === error.message;
  const left = new Map<string, EarlierStep>(inherited.map(({ again: _again, ...step }) => [step.path, step]));
  const own = steps.filter((step) => step.digest !== undefined || step.end?.reused);
  for (const step of own) {
    // A failure that the workflow handled, and went on from, is part of the way to where the retry starts.
    const end = endOf(step, !isCause(step) && (step.endedAt ?? lastStart) < lastStart);
    const before = left.get(step.path);
    const { path, digest = '', round, calls } = step;
    if (before && (step.end?.reused || (calls && round === undefined && step.end?.status !== 'completed'))) {
      if (isCause(step) && before.end && !('value' in before.end)) left.set(path, { ...before, end: null });
      continue;
    }
    const effect = effectOf(step);
    // An attempt at something else that came to nothing must not hide what was done before.
    const isOther = before !== undefined && before.digest !== digest && calls !== 'workflow';
    if (isOther && before.effect !== 'none' && effect === 'none') continue;
    const keepsKey = before?.digest === digest && before.effect === 'unknown' && calls !== 'workflow';
    const origin =
      keepsKey || round === undefined
        ? (before?.origin ?? null)
        : { run: run.id, path, round, before: (calls === 'workflow' && before?.origin) || undefined };
    left.set(path, { path, digest, end, effect, origin, connection: step.connection ?? before?.connection });
  }

  const mark = ({ path }: PastStep, again: EarlierStep['again']) => {
    const step = left.get(path);
    if (step) left.set(path, { ...step, again, end: step.end && 'value' in step.end ? step.end : null });
  };
  if (choice.from === undefined) {
    // A step can fail over what its last part gave, such as a refusal. That part is done again.
    const parts = own.filter(({ id }) => id === error?.step);
    const last = parts.toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0)).at(-1);
    if (last && !parts.some(isCause)) mark(last, 'if_harmless');
  } else {
    const from = findStep(steps, choice.from);
    for (const step of own) {
      if (step === from) mark(step, choice.mayConfirm ? 'confirmed' : 'if_harmless');
      else if (isInside(step, from) || step.startedAt > (from.endedAt ?? lastStart)) mark(step, 'if_harmless');
    }
    const named = left.get(from.path);
    // Without the right to confirm, the request to make the call again becomes a work item.
    if (named && !choice.mayConfirm) left.set(from.path, { ...named, end: null });
  }
  return [...left.values()];
}

function endOf({ end }: PastStep, wasHandled: boolean): EarlierEnd | null {
  if (end?.status === 'completed' || end?.error?.code === 'invalid_output') return { value: end.output };
  if (end?.status !== 'failed' || !end.error || !wasHandled) return null;
  const { code, message, outcome } = end.error;
  return { code, message, outcome };
}

function effectOf({ calls, round, end }: PastStep): EarlierStep['effect'] {
  if (calls === undefined) return 'none';
  if (end?.status === 'completed' || end?.error?.code === 'invalid_output') return 'made';
  if (end ? end.error?.outcome === 'unknown' : round !== undefined) return 'unknown';
  // A result that was too large to keep came from a call that was made.
  return round !== undefined && end?.error?.code === 'limit_exceeded' ? 'made' : 'none';
}

function isInside({ path }: PastStep, outer: PastStep): boolean {
  return path.startsWith(`${outer.path}/`) || path.startsWith(`${outer.path}[`);
}

/** An id that ran many times names its one unfinished visit. Anything else could confirm a whole loop of effects. */
function findStep(steps: readonly PastStep[], wanted: string): PastStep {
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
  const near = suggest(wanted, new Set(steps.map(({ id }) => id)));
  throw new BelayError(
    'invalid_request',
    `The run did not get to a step ${JSON.stringify(wanted)}.${near === undefined ? '' : ` Did you mean ${JSON.stringify(near)}?`}`,
  );
}
