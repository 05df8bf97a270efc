/**
 * The rules for what a retry reuses from the runs before it, as four decision tables. In each table the first row whose
 * conditions all hold decides. docs/retrying.md has the same tables, with the same row ids.
 *
 * collect-for-reuse.ts applies the first three when the retry is created, to each call and wait of the retried run.
 * apply-reuse.ts applies the fourth while the retry runs, to each call that it reaches.
 */
import type { EarlierStep } from './earlier-step.ts';

interface Rule<Facts, Outcome> {
  readonly id: string;
  /** A fact that is not listed may have any value. */
  readonly when: Partial<Facts>;
  readonly outcome: Outcome;
}

/** The outcome of the first row that fits. Every table ends with a row that has no conditions. */
export function decide<Facts extends object, Outcome>(rules: readonly Rule<Facts, Outcome>[], facts: Facts): Outcome {
  const rule = rules.find(({ when }) =>
    Object.entries(when).every(([name, value]) => Reflect.get(facts, name) === value),
  );
  if (!rule) throw new Error(`No reuse rule fits ${JSON.stringify(facts)}.`);
  return rule.outcome;
}

// Table E: what effect did a step of the retried run have outside Belay?

interface EffectFacts {
  /** False for a wait. */
  readonly isCall: boolean;
  /** It gave a value, even one that the step's schema then refused. */
  readonly gaveValue: boolean;
  readonly wasSent: boolean;
  readonly isChildRun: boolean;
  /** Its step ended with an error that says `outcome: unknown`. */
  readonly endedAsUnknown: boolean;
  /** Its step never ended, one of its attempts had an unknown outcome, or it was an A2A task that was cancelled. */
  readonly wasCutShort: boolean;
  /** The other side answered, but the result was too large or not valid. */
  readonly lostResult: boolean;
}

export const EFFECT_RULES: readonly Rule<EffectFacts, EarlierStep['effect']>[] = [
  { id: 'E1', when: { isCall: false }, outcome: 'none' },
  { id: 'E2', when: { gaveValue: true }, outcome: 'made' },
  // Such a call was held back because it may have been made already, for example before the database was restored.
  { id: 'E3', when: { wasSent: false, endedAsUnknown: true }, outcome: 'unknown' },
  { id: 'E4', when: { wasSent: false }, outcome: 'none' },
  { id: 'E5', when: { isChildRun: true }, outcome: 'partial' },
  { id: 'E6', when: { endedAsUnknown: true }, outcome: 'unknown' },
  { id: 'E7', when: { wasCutShort: true }, outcome: 'unknown' },
  { id: 'E8', when: { lostResult: true }, outcome: 'made' },
  { id: 'E9', when: {}, outcome: 'none' },
];

// Table K: if the retried run was itself a retry, an older run may have a record at the same path. Which is kept?

interface KeepFacts {
  /** The retried run reused the older record, and did nothing itself. */
  readonly reusedOlder: boolean;
  /** False also if there is no older record. */
  readonly olderHadEffect: boolean;
  /** The newer step is a call that was never sent, and was given no result by a person. */
  readonly newerWasUnsent: boolean;
  readonly newerHadEffect: boolean;
  /** Both have the same target and arguments. */
  readonly isSameRequest: boolean;
}

type Keep = 'older' | 'newer' | 'older_with_newer_end' | 'both';

export const KEEP_RULES: readonly Rule<KeepFacts, Keep>[] = [
  { id: 'K1', when: { reusedOlder: true }, outcome: 'older' },
  { id: 'K2', when: { olderHadEffect: false }, outcome: 'newer' },
  { id: 'K3', when: { newerWasUnsent: true }, outcome: 'older' },
  { id: 'K4', when: { isSameRequest: true, newerHadEffect: true }, outcome: 'newer' },
  { id: 'K5', when: { isSameRequest: true }, outcome: 'older_with_newer_end' },
  { id: 'K6', when: { newerHadEffect: true }, outcome: 'both' },
  { id: 'K7', when: {}, outcome: 'older' },
];

// Table A: which steps is the retry asked to do again, even though they have ended?

interface AgainFacts {
  /** Where the retry starts. It is the `beginning` when a `workflow` step's own `retries` start a new child. */
  readonly start: 'beginning' | 'failure' | 'named_step';
  /** The step that failed the run has parts, none of which failed itself, and this is the part that ended last. */
  readonly isLastPartOfFailedStep: boolean;
  readonly isNamed: boolean;
  /** Whoever asked for the retry has the right to approve calls. */
  readonly mayConfirm: boolean;
  readonly isInsideOrAfterNamed: boolean;
}

export const AGAIN_RULES: readonly Rule<AgainFacts, EarlierStep['again']>[] = [
  { id: 'A1', when: { start: 'beginning' }, outcome: 'if_harmless' },
  // For example, an approval step fails because its question was answered with a refusal. That is asked again.
  { id: 'A2', when: { start: 'failure', isLastPartOfFailedStep: true }, outcome: 'if_harmless' },
  { id: 'A3', when: { isNamed: true, mayConfirm: true }, outcome: 'confirmed' },
  { id: 'A4', when: { isNamed: true }, outcome: 'if_harmless' },
  { id: 'A5', when: { isInsideOrAfterNamed: true }, outcome: 'if_harmless' },
  { id: 'A6', when: {}, outcome: undefined },
];

// Table C: what does the retry do with a call that it reaches?

export interface CallFacts {
  /**
   * Which earlier call this one is compared with. They are looked for in this order:
   * - `same`: one with the same path, target and arguments;
   * - `moved`: one with the same target and arguments that had an effect, and is not the latest record of this path;
   * - `changed`: one with the same path, and another target or other arguments.
   */
  readonly match: 'same' | 'moved' | 'changed' | 'none';
  /** The earlier call's, from table E. */
  readonly effect: EarlierStep['effect'];
  /** The earlier call's, from table A. */
  readonly again: EarlierStep['again'];
  /** The earlier call left a result that fits the step's schema, or a failure that the workflow handled. */
  readonly hasReusableEnd: boolean;
  readonly isChildRun: boolean;
  /** The workflow requires an approval for this call. */
  readonly isGated: boolean;
}

/**
 * Whether a call is repeatable is known only once it has been prepared, so `send` in calls/attempts.ts makes the choice
 * that the last three of these leave open.
 */
type CallDecision =
  | 'reuse'
  | 'send_with_new_key'
  | 'send_with_old_key'
  | 'retry_child'
  | 'send_if_repeatable_else_reuse'
  | 'send_if_repeatable_else_ask_outcome'
  | 'send_if_repeatable_else_ask_approval';

export const CALL_RULES: readonly Rule<CallFacts, CallDecision>[] = [
  { id: 'C1', when: { match: 'none' }, outcome: 'send_with_new_key' },
  { id: 'C2', when: { match: 'same', again: 'confirmed', effect: 'made' }, outcome: 'send_with_new_key' },
  { id: 'C3', when: { match: 'same', again: 'confirmed' }, outcome: 'send_with_old_key' },
  {
    id: 'C4',
    when: { match: 'same', hasReusableEnd: true, again: 'if_harmless', isGated: false, isChildRun: false },
    outcome: 'send_if_repeatable_else_reuse',
  },
  { id: 'C5', when: { match: 'same', hasReusableEnd: true }, outcome: 'reuse' },
  {
    id: 'C6',
    when: { match: 'changed', again: 'confirmed', isChildRun: true, effect: 'partial' },
    outcome: 'retry_child',
  },
  { id: 'C7', when: { match: 'changed', again: 'confirmed' }, outcome: 'send_with_new_key' },
  { id: 'C8', when: { isChildRun: true }, outcome: 'retry_child' },
  { id: 'C9', when: { effect: 'none' }, outcome: 'send_with_new_key' },
  { id: 'C10', when: { effect: 'unknown' }, outcome: 'send_if_repeatable_else_ask_outcome' },
  { id: 'C11', when: {}, outcome: 'send_if_repeatable_else_ask_approval' },
];
