import { THREAD_DIGEST } from '../blocks/thread.ts';
import { isStopped } from '../calls/unsettled.ts';
import { type Failure, isResultLost } from '../state.ts';
import { type EarlierEnd, type EarlierStep, keyOf, type Origin } from './earlier-step.ts';
import { findStep, isInside, type ReplayedRun, type ReplayedStep } from './replayed-run.ts';
import { AGAIN_RULES, decide, EFFECT_RULES, KEEP_RULES } from './reuse-rules.ts';
import { applyUndos, textsIn } from './undone-steps.ts';

export interface RetryChoice {
  /** A step's id or path. Without it, the retry starts where the run failed. */
  readonly from?: string | undefined;
  /** Does every wait and repeatable call again. A step's own `retries` start its child run again in this way. */
  readonly fromStart?: boolean;
  /** Whether whoever names the step has the right to decide that its call is made again. */
  readonly mayConfirm?: boolean;
  /**
   * For a child run. If its input changed, its earlier approvals and answers are not reused. If its step moved, none of
   * its earlier results are reused.
   */
  readonly differs?: Origin['differs'];
}

/** Records of earlier steps, by `keyOf`. */
type Records = Map<string, EarlierStep>;

/**
 * Lists the calls and waits that a retry of `run` compares its own with. `earlier` is the list that `run` itself started
 * with, if it was a retry, and `error` is what it failed with. A call that had an effect in any run of the line stays in
 * the list, so that no later retry repeats it without asking.
 */
export function collectForReuse(
  run: ReplayedRun,
  earlier: readonly EarlierStep[],
  error: Failure | null,
  choice: RetryChoice,
): EarlierStep[] {
  const steps = [...run.steps.values()];
  const records = mergeRecords(run.id, steps, earlier, error);
  noteEventKeys(records, run, earlier);
  applyUndos(records, run, effectOf);
  markToDoAgain(records, steps, error, choice);
  // A wait has the effect `none`, so a change of input drops the answers and keeps the results of calls.
  const losesEnd = ({ effect }: EarlierStep) =>
    choice.differs === 'place' || (choice.differs === 'input' && effect === 'none');
  return [...records.values()].map((step) => (losesEnd(step) ? { ...step, end: null } : step));
}

/** Adds what `applyUndos` needs to know of event steps, in this run and in later ones. */
function noteEventKeys(records: Records, run: ReplayedRun, earlier: readonly EarlierStep[]): void {
  let inInput: Set<string> | undefined;
  for (const { path, eventKey } of run.steps.values()) {
    const record = records.get(path);
    if (!record || typeof eventKey !== 'string') continue;
    inInput ??= new Set(textsIn(run.input));
    if (!inInput.has(eventKey)) records.set(path, { ...record, eventKey });
  }
  for (const { path, spentEvents } of earlier) {
    const record = records.get(path);
    if (record && spentEvents) records.set(path, { ...record, spentEvents });
  }
}

/** The records of this run's calls and waits, followed by those of older runs that still matter. */
function mergeRecords(
  runId: string,
  steps: readonly ReplayedStep[],
  earlier: readonly EarlierStep[],
  error: Failure | null,
): Records {
  // A request to do a step again held only for the retry that it was made for.
  const older: Records = new Map(earlier.map(({ again: _again, ...step }) => [keyOf(step), step]));
  const records: Records = new Map();
  const own = steps.filter(isCallOrWait);
  const lastStart = lastStartOf(steps);
  for (const step of own) {
    const isCause = failedTheRun(step, error);
    // If another step started after this one failed, the workflow handled the failure. The retry must go the same way.
    const wasHandled = !isCause && (step.endedAt ?? lastStart) < lastStart;
    const kept = recordsAtPath(runId, step, reusableEnd(step, wasHandled), older.get(step.path), isCause);
    for (const record of kept) records.set(keyOf(record), record);
  }
  // An older record that a call had no effect is out of date if this run has made the same call at another path.
  const made = new Set(own.filter((step) => effectOf(step) !== 'none').map(({ digest }) => digest));
  for (const [key, step] of older)
    if (!records.has(key) && (step.effect !== 'none' || !made.has(step.digest))) records.set(key, step);
  return records;
}

/** Applies table K to a step of this run and the older record at its path, if there is one. */
function recordsAtPath(
  runId: string,
  step: ReplayedStep,
  end: EarlierEnd | null,
  older: EarlierStep | undefined,
  isCause: boolean,
): EarlierStep[] {
  const { path, digest = '' } = step;
  const effect = effectOf(step);
  const newer: EarlierStep = {
    path,
    digest,
    end,
    effect: effect === 'none' ? effectKnownAtStart(step) : effect,
    // A cancelled task's message id would only lead to the cancelled task again, so the next attempt gets a new one.
    origin: isTaskStopped(step) ? null : originOf(runId, step),
    connection: step.connection ?? older?.connection,
    ...(step.isUndoable && { isUndoable: true }),
    ...(!step.hasValue && (step.edited !== undefined || older?.wasEdited) && { wasEdited: true }),
  };
  if (!older) return [newer];
  const facts = {
    reusedOlder: step.end?.reused === true,
    olderHadEffect: older.effect !== 'none',
    newerWasUnsent: step.calls !== undefined && step.round === undefined && !step.hasValue,
    newerHadEffect: effect !== 'none',
    isSameRequest: older.digest === digest,
  };
  switch (decide(KEEP_RULES, facts)) {
    case 'older': {
      // If this run failed here without sending anything, reusing the older failure would only fail the retry too.
      const dropsFailure = isCause && (facts.reusedOlder || facts.newerWasUnsent);
      return [dropsFailure ? withoutFailure(older) : older];
    }
    case 'newer':
      return [newer];
    case 'older_with_newer_end':
      return [{ ...older, end }];
    case 'both':
      return [newer, { ...older, end: null, displaced: true }];
  }
}

/** Applies table A. A step that is to be done again keeps its result, in case it is not repeatable, but not its failure. */
function markToDoAgain(
  records: Records,
  steps: readonly ReplayedStep[],
  error: Failure | null,
  choice: RetryChoice,
): void {
  const { from, fromStart, mayConfirm = false } = choice;
  const onThreads = callsOnThreads(steps);
  const found = fromStart || from === undefined ? undefined : findStep(steps, from);
  const named = found && (onThreads.get(`${found.path}/thread`) ?? found);
  const start = fromStart ? 'beginning' : named ? 'named_step' : 'failure';
  const own = steps.filter(isCallOrWait);
  const lastPart = lastPartOfFailedStep(own, error);
  for (const step of own) {
    const again = decide(AGAIN_RULES, {
      start,
      isLastPartOfFailedStep: step === lastPart,
      isNamed: step === named,
      mayConfirm,
      isInsideOrAfterNamed:
        named !== undefined && (isInside(step, named) || step.startedAt > (named.endedAt ?? lastStartOf(steps))),
    });
    const record = records.get(step.path);
    if (record && again) records.set(step.path, { ...withoutFailure(record), again });
  }
  // A call that is not confirmed may be reused. It then keeps its place in the thread, so that it is not added twice.
  for (const [path, call] of onThreads) {
    const record = records.get(path);
    if (record) records.set(path, { ...record, again: call === named ? 'if_harmless' : undefined });
  }
  // Row A4: with no result to reuse, the named call opens a work item for someone who does have the right to confirm.
  const unconfirmed = named && !mayConfirm ? records.get(named.path) : undefined;
  if (unconfirmed) records.set(unconfirmed.path, { ...unconfirmed, end: null });
}

/** An A2A call on a thread is a step of two parts, `thread` and `send`. This gives each `send` by the path of its `thread`. */
function callsOnThreads(steps: readonly ReplayedStep[]): Map<string, ReplayedStep> {
  const threads = new Set(steps.filter(({ digest }) => digest === THREAD_DIGEST).map(({ path }) => path));
  const calls = steps.filter((step) => step.calls !== undefined && step.path.endsWith('/send'));
  const pairs = calls.map((call) => [call.path.replace(/send$/, 'thread'), call] as const);
  return new Map(pairs.filter(([path]) => threads.has(path)));
}

/** Applies table E. */
function effectOf(step: ReplayedStep): EarlierStep['effect'] {
  const error = step.end?.error;
  return decide(EFFECT_RULES, {
    isCall: step.calls !== undefined,
    gaveValue: step.hasValue === true,
    wasSent: step.round !== undefined,
    isChildRun: step.calls === 'workflow',
    endedAsUnknown: error?.outcome === 'unknown',
    wasCutShort: !step.end || step.hadUnknownOutcome === true || isTaskStopped(step),
    lostResult: error ? isResultLost(error) || error.code === 'invalid_output' : false,
  });
}

/** What older runs had done of this call, perhaps at another path. An attempt that had no effect must not hide that. */
function effectKnownAtStart({ earlierEffect, calls, origin }: ReplayedStep): EarlierStep['effect'] {
  return earlierEffect ?? (calls === 'workflow' && origin ? 'partial' : 'none');
}

/** A call keeps the origin of its first attempt, and so its idempotency key. A child run is retried from the latest child. */
function originOf(run: string, { path, round, calls, origin }: ReplayedStep): Origin | null {
  const first = origin && { run, ...origin };
  if (round === undefined) return first ?? null;
  return calls === 'workflow' ? { run, path, round, before: first } : (first ?? { run, path, round });
}

/** A value can always be reused. A failure can only if the workflow handled it. */
function reusableEnd({ end, hasValue, edited, child }: ReplayedStep, wasHandled: boolean): EarlierEnd | null {
  if (end && hasValue) return { value: end.output, edited, eventNumber: end.eventNumber, ...(child && { child }) };
  if (end?.status !== 'failed' || !end.error || !wasHandled) return null;
  const { code, message, outcome } = end.error;
  return { code, message, outcome };
}

function withoutFailure(record: EarlierStep): EarlierStep {
  return record.end && 'value' in record.end ? record : { ...record, end: null };
}

function lastPartOfFailedStep(own: readonly ReplayedStep[], error: Failure | null): ReplayedStep | undefined {
  const parts = own.filter(({ id }) => id === error?.step);
  if (parts.some((part) => failedTheRun(part, error))) return undefined;
  return parts.toSorted((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0)).at(-1);
}

function failedTheRun({ end }: ReplayedStep, error: Failure | null): boolean {
  return error !== null && end?.error?.step === error.step && end.error.message === error.message;
}

function isCallOrWait({ digest, end }: ReplayedStep): boolean {
  return digest !== undefined || end?.reused === true;
}

function lastStartOf(steps: readonly ReplayedStep[]): number {
  return steps.at(-1)?.startedAt ?? 0;
}

/** Whether the step was an A2A task that was cancelled, by the agent or by this run. */
function isTaskStopped({ calls, hadTask = false, end }: ReplayedStep): boolean {
  if (calls === 'workflow' || !end || end.status === 'completed' || end.error?.outcome === 'unknown') return false;
  return isStopped(end.error?.code, hadTask);
}
