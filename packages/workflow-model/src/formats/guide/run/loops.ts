import type { DocumentPath } from '../../../diagnostics/report.ts';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, listing, literal, lookUp, variable } from '../../../expressions/build.ts';
import { soleExpression } from '../../../expressions/cel/embedded.ts';
import { asText } from '../../../expressions/evaluate.ts';
import type { Block, FlowBlock, WaitBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { give } from '../../../plan/set-blocks.ts';
import { isJsonList, type Json } from '../../../values/json.ts';
import type { GuideStep } from '../guide.ts';
import { decide, judgement, type Subject } from './judgement.ts';
import { type Guarded, type Names, resolvePath } from './names.ts';
import { notice, noticeNames } from './notices.ts';
import { parseOperand } from './parse-expression.ts';
import { ALWAYS, failure, NEVER, type Part, sequence } from './sequence.ts';
import { compileTemplate } from './templates.ts';
import { STEP } from './variables.ts';

const MOST_POLLS = 1000;
const MOST_ITEMS = 10_000;
const POLL_SECONDS = 1;

/** Compiles the list that a loop goes over, or gives undefined if it is described in English. */
export function compileList(names: Names, written: Json, at: DocumentPath): Guarded | undefined {
  if (isJsonList(written)) return compileTemplate(names, written, at);
  const operand = typeof written === 'string' ? parseOperand(written) : undefined;
  if (!operand && typeof written === 'string' && soleExpression(written)) return compileTemplate(names, written, at);
  if (operand?.kind !== 'path')
    return isJsonList(operand?.value) ? { value: literal(operand.value), defined: ALWAYS } : undefined;
  const named = resolvePath(names, operand.path, at);
  if (named.isBare) noticeNames(names, at, operand.path.slice(0, 1));
  return named;
}

/**
 * Runs `round` for each item. Each round gives a list that holds its result, or an empty list if it was dropped, and
 * the loop concatenates them.
 */
export function forEach(
  subject: Subject,
  step: GuideStep,
  over: Json,
  round: FlowBlock,
  concurrency: number,
): { readonly block: FlowBlock; readonly isListed: Expression } {
  const { names } = subject;
  const { interval, until, max } = step.loop ?? {};
  const at = [...subject.at, 'loop', 'over'];
  const list = compileList(names, over, at);
  if (!list) notice(names, at, `${quote(asText(over))} is not an expression, so the list needs a judgement.`);
  const asked = judgement('over', subject, {
    step: `${step.slug}:over`,
    ask: `List the items to go through: ${asText(over)}`,
    schema: { fixed: { type: 'array' } },
  });
  const isPaced = interval !== undefined && until === undefined;
  const notFirst = apply('greater_than', variable(STEP.index), literal(0));
  const parts: Part[] = [
    {
      when: list?.defined ?? NEVER,
      run: give('list', list?.value ?? NEVER, { output: STEP.list }),
      otherwise: { ...asked, output: STEP.list },
    },
    {
      kind: 'each',
      id: 'each',
      over: variable(STEP.list),
      as: STEP.item,
      indexAs: STEP.index,
      max: (until === undefined ? max : undefined) ?? MOST_ITEMS,
      concurrency: isPaced ? 1 : concurrency,
      body: isPaced
        ? sequence('', [
            { when: notFirst, run: pause(step, interval) },
            { ...round, id: 'round' },
          ])
        : { ...round, id: '' },
    },
  ];
  const result = apply('flatten', lookUp({ kind: 'result' }), literal(1));
  return {
    block: sequence('', parts, { locals: [[STEP.list, literal(null)]], result }),
    isListed: list?.defined ?? NEVER,
  };
}

/** Repeats `attempt`, which sets the step's result, until that result meets the condition. */
export function poll(subject: Subject, step: GuideStep, until: string, attempt: Block): FlowBlock {
  const { interval = POLL_SECONDS, max = MOST_POLLS } = step.loop ?? {};
  const test = decide('until', subject, {
    step: `${step.slug}:until`,
    text: until,
    at: [...subject.at, 'loop', 'until'],
  });
  const outcome = lookUp({ kind: 'result' });
  const count = give('count', apply('sum', listing(variable(STEP.polls), literal(1))), { output: STEP.polls });
  const message = `${quote(until)} still does not hold after ${max} rounds. Raise loop.max or loop.interval.`;
  return {
    kind: 'flow',
    id: 'poll',
    locals: [[STEP.polls, literal(0)]],
    nodes: [
      { block: attempt, next: [{ to: 1 }] },
      { block: test, next: [{ when: apply('equals', outcome, ALWAYS), to: null }, { to: 2 }] },
      { block: count, next: [{ when: apply('less_than', outcome, literal(max)), to: 3 }, { to: 4 }] },
      { block: pause(step, interval), next: [{ to: 0 }] },
      { block: failure('limit', 'loop_limit', message), next: [] },
    ],
  };
}

function pause({ slug }: GuideStep, interval: string | number): WaitBlock {
  return { kind: 'wait', id: 'interval', step: `${slug}:interval`, after: literal(interval) };
}
