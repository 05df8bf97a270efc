import type { DocumentPath } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, listing, literal, mapping, variable } from '../../../expressions/build.ts';
import type { FlowBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { assign, give } from '../../../plan/set-blocks.ts';
import type { GuideStep } from '../guide.ts';
import { actionOf, compileAction, isApproval } from './actions.ts';
import { approval } from './approval.ts';
import { decide, type Subject } from './judgement.ts';
import { forEach, poll } from './loops.ts';
import { latestOf, type Names } from './names.ts';
import { parseCondition } from './parse-expression.ts';
import { ALWAYS, failure, NEVER, not, type Part, sequence } from './sequence.ts';
import { compileToolCall } from './tool-call.ts';
import { lastUserOf, STEP } from './variables.ts';

export interface CompiledStep {
  /** Sets the step's variable, unless a check drops the result. */
  readonly block: FlowBlock;
  /** Whether the step must never run at the same time as another. */
  readonly isBarrier: boolean;
  /** Whether it will need a judgement before its call. */
  readonly needsJudgement: Expression;
}

const ROUND = {
  permit: 'one',
  locals: [
    [STEP.result, literal(null)],
    [STEP.passed, ALWAYS],
    [STEP.answer, literal(null)],
    [STEP.gaps, literal(null)],
  ],
} as const;

/**
 * Whether a failed check can leave the step with no result. In a loop over a list it cannot, since it drops only that
 * round's result.
 */
export function mayDrop({ validation, loop }: GuideStep): boolean {
  return validation?.on_fail === 'skip' && loop?.over === undefined;
}

/** `concurrency` is the most rounds of its loop that run at once. */
export function compileStep(names: Names, step: GuideStep, at: DocumentPath, concurrency: number): CompiledStep {
  const { slug, tool, loop = {}, validation = {} } = step;
  const title = step.name?.trim() || slug;
  const outer = { names, at, text: step.description ? `${title}: ${step.description.trim()}` : title };
  const before = { ...outer, names: { ...names, item: loop.over === undefined ? undefined : (loop.item ?? 'item') } };
  const after = { ...before, names: { ...before.names, latest: STEP.result, own: slug } };

  const call = tool === undefined ? undefined : compileToolCall(before, { ...step, tool });
  const attempt = { ...(call?.call ?? compileAction(before, step)), output: STEP.result };
  const isGatedAction = !call && Boolean(step.requires_approval) && !isApproval(step);
  const round: Part[] = [
    isGatedAction &&
      approval('gate', `${slug}:approval`, outer.text, mapping({ latest: latestOf(names) }), step.requires_approval),
    ...(call?.fillGaps ?? []),
    loop.until === undefined ? attempt : poll(after, step, loop.until, attempt),
    ...compileCheck(after, step),
  ];
  const result = variable(STEP.result);
  const isKept = validation.on_fail === 'skip' ? variable(STEP.passed) : ALWAYS;

  const { line, column } = names.parts.checking.document.locate(at);
  const header = { id: slug, blame: slug, position: { line, column } };
  const isGated = call?.call.options.requiresApproval === true;
  const isCheckJudged = validation.check !== undefined && !parseCondition(validation.check);
  const isBarrier = !call || isGated || isCheckJudged || loop.until !== undefined;
  const gaps = call?.gaps ?? NEVER;
  if (loop.over === undefined) {
    const keep = {
      when: isKept,
      run: assign('keep', [[step.variable, result], ...sharedSlugAssignments(step, result)]),
    };
    return { block: sequence(slug, [...round, keep], { ...ROUND, ...header }), isBarrier, needsJudgement: gaps };
  }
  const body = sequence('', round, { ...ROUND, result: apply('choose', isKept, listing(result), listing()) });
  const { block, isListed } = forEach(outer, step, loop.over, body, concurrency);
  return {
    block: { ...block, ...header, output: step.variable },
    isBarrier,
    needsJudgement: apply('any', gaps, not(isListed)),
  };
}

/** The run's output gives the latest result under a slug that several jobs use. References never read that. */
export function sharedSlugAssignments({ slug, variable: own }: GuideStep, result: Expression): [string, Expression][] {
  if (own === slug) return [];
  return [
    [slug, result],
    [lastUserOf(slug), literal(own)],
  ];
}

function compileCheck(subject: Subject, step: GuideStep): Part[] {
  const { check, on_fail: onFail = 'error' } = step.validation ?? {};
  const id = `${step.slug}:check`;
  const at = [...subject.at, 'validation', 'check'];
  const test =
    actionOf(step) === 'validate'
      ? give('verdict', variable(STEP.result))
      : check !== undefined && decide('verdict', subject, { step: id, text: check, at });
  if (!test) return [];
  const message = `The check of ${quote(step.slug)} failed${check === undefined ? '.' : `: ${check}`}`;
  const warning = onFail === 'skip' ? `${message} (its result is dropped)` : message;
  const run =
    onFail === 'error' ? failure('failed', 'check_failed', message) : give('failed', NEVER, { step: id, warning });
  return [
    { ...test, output: STEP.passed },
    { when: not(apply('equals', variable(STEP.passed), ALWAYS)), run },
  ];
}
