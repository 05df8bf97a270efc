import { isStopped } from '../calls/unsettled.ts';
import { type Failure, isResultLost } from '../state.ts';
import { type EarlierEnd, type EarlierStep, keyOf, type Origin } from './earlier-step.ts';
import { findStep, isInside } from './find-step.ts';
import type { PastRun, PastStep } from './past-run.ts';

export interface RetryChoice {
  /** A step's id or path. Without it, the retry starts where the run failed. */
  readonly from?: string | undefined;
  /** Everything that is harmless is done again, as when a step's own `retries` start its child run again. */
  readonly fromStart?: boolean;
  /** Whether whoever names the step may decide that its call is made again. */
  readonly mayConfirm?: boolean;
  /** For a child that is not quite the one before. With other input it takes over no answer, in another place no end. */
  readonly differs?: Origin['differs'];
}

/** What a retry takes over from a run and from the runs before it, the latest first. No effect is ever forgotten. */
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
  const older = new Map<string, EarlierStep>(inherited.map(({ again: _again, ...step }) => [keyOf(step), step]));
  const left = new Map<string, EarlierStep>();
  const own = steps.filter((step) => step.digest !== undefined || step.end?.reused);
  for (const step of own) {
    // A failure that the workflow handled, and went on from, is part of the way to where the retry starts.
    const end = endOf(step, !isCause(step) && (step.endedAt ?? lastStart) < lastStart);
    const before = older.get(step.path);
    for (const kept of leftAt(run.id, step, end, before, isCause(step))) left.set(keyOf(kept), kept);
  }
  // That a call once came to nothing says nothing now, if it has since been made under another path.
  const made = new Set(own.filter((step) => effectOf(step) !== 'none').map(({ digest }) => digest));
  for (const [key, step] of older)
    if (!left.has(key) && (step.effect !== 'none' || !made.has(step.digest))) left.set(key, step);

  const mark = ({ path }: PastStep, again: EarlierStep['again']) => {
    const step = left.get(path);
    if (step) left.set(path, { ...step, again, end: step.end && 'value' in step.end ? step.end : null });
  };
  if (choice.fromStart) {
    for (const step of own) mark(step, 'if_harmless');
  } else if (choice.from === undefined) {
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
  const losesEnd = ({ effect }: EarlierStep) =>
    choice.differs === 'place' || (choice.differs === 'input' && effect === 'none');
  return [...left.values()].map((step) => (losesEnd(step) ? { ...step, end: null } : step));
}

/** What is known of a path once a step has been there, and what that step has displaced. */
function leftAt(
  run: string,
  step: PastStep,
  end: EarlierEnd | null,
  before: EarlierStep | undefined,
  isCause: boolean,
): EarlierStep[] {
  const { path, digest = '', round } = step;
  const effect = effectOf(step);
  const isUnsent = step.calls !== undefined && round === undefined && !step.hasValue;
  if (before && (step.end?.reused || (isUnsent && before.effect !== 'none')))
    return [isCause && before.end && !('value' in before.end) ? { ...before, end: null } : before];
  const connection = step.connection ?? before?.connection;
  const now: EarlierStep = {
    path,
    digest,
    end,
    effect,
    origin: isTaskStopped(step) ? null : originOf(run, step),
    connection,
  };
  // An attempt that came to nothing must not hide what was done before, here or under another path.
  if (!before || before.effect === 'none') {
    const known = step.warnedOf ?? (step.calls === 'workflow' && step.origin ? 'partial' : 'none');
    return [effect === 'none' ? { ...now, effect: known } : now];
  }
  if (before.digest === digest) return [effect === 'none' ? { ...before, end } : now];
  return effect === 'none' ? [before] : [now, { ...before, end: null, displaced: true }];
}

function originOf(run: string, { path, round, calls, origin }: PastStep): Origin | null {
  const first = origin && { run, ...origin };
  if (round === undefined) return first ?? null;
  return calls === 'workflow' ? { run, path, round, before: first } : (first ?? { run, path, round });
}

function endOf({ end, hasValue, edited }: PastStep, wasHandled: boolean): EarlierEnd | null {
  if (end && hasValue) return { value: end.output, edited };
  if (end?.status !== 'failed' || !end.error || !wasHandled) return null;
  const { code, message, outcome } = end.error;
  return { code, message, outcome };
}

function effectOf(step: PastStep): EarlierStep['effect'] {
  const { calls, round, end, hasValue, wasInDoubt } = step;
  if (calls === undefined) return 'none';
  if (hasValue) return 'made';
  const isUnknown = end?.error?.outcome === 'unknown';
  // A call that was held, and never sent, may have been made in a past that the database has lost.
  if (round === undefined) return isUnknown ? 'unknown' : 'none';
  if (calls === 'workflow') return 'partial';
  if (!end || wasInDoubt || isUnknown || isTaskStopped(step)) return 'unknown';
  return end.error && (isResultLost(end.error) || end.error.code === 'invalid_output') ? 'made' : 'none';
}

/** Such a task's message id would only find the cancelled task again, so it is not kept. */
function isTaskStopped({ calls, hadTask = false, end }: PastStep): boolean {
  if (calls === 'workflow' || !end || end.status === 'completed' || end.error?.outcome === 'unknown') return false;
  return isStopped(end.error?.code, hadTask);
}
