import { z } from 'zod';
import { apply, applyStrictly, joined, literal, lookUp, mapping, variable } from '../../../expressions/build.ts';
import type { Block, CallBlock, FlowNode } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { anyValue, listOf, word } from '../../../shape/fields.ts';
import { callOptionsSchema, compileCallOptions } from '../../call-options.ts';
import { type Check, readCheck, writtenCheck } from '../guardrail-checks.ts';
import { HIDDEN } from '../references.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const FAILURE = '_guardrail_failure';
const CONTENT = `${HIDDEN}content`;
const VERDICT = `${HIDDEN}verdict`;
const REASON = `${HIDDEN}reason`;
const FINDING = `${HIDDEN}finding`;

const schema = z.strictObject({
  ...baseFields('guardrail'),
  content: anyValue.optional().describe('What to check. Anything but text is checked as JSON.'),
  input: anyValue.optional().describe('Another spelling of "content".'),
  checks: listOf(writtenCheck).describe('Made in order, until one fails.'),
  on_fail: word.optional().describe('Where to go when a check fails. Without it, that is a failure.'),
  ...callOptionsSchema.shape,
  ...flowFields,
});

type Written = z.output<typeof schema>;

export const guardrail = stepType(schema, (written, step) => {
  if (written.checks.length === 0) {
    step.error(['checks'], {
      code: 'bad_value',
      message: '"checks" is empty, so everything would pass.',
      hint: 'Add a check.',
    });
  }
  let moderations = 0;
  const blocks = written.checks.flatMap((given, index): Block[] => {
    const check = readCheck(step, given, ['checks', index]);
    if (!check) return [];
    const finding = mapping({ check_type: literal(check.type), reason: variable(REASON) });
    const assignments = [
      [REASON, failureReason(check)],
      [FINDING, apply('choose', variable(REASON), finding, literal(null))],
    ] as const;
    const judge = { kind: 'set', id: `check ${index}`, assignments } as const;
    return check.type === 'moderation' ? [moderation(step, written, moderations++), judge] : [judge];
  });
  const failed = blocks.length;
  const nodes: FlowNode[] = blocks.map((block, index) => ({
    block,
    next: [{ when: variable(FINDING), to: failed }, { to: index + 1 < failed ? index + 1 : null }],
  }));
  const refusal = joined('The check "', variable(FINDING, ['check_type']), '" failed. ', variable(FINDING, ['reason']));
  const result = written.on_fail === undefined ? apply('fail', literal('guardrail_failed'), refusal) : literal(null);
  nodes.push({ block: { kind: 'set', id: 'failed', assignments: [[FAILURE, variable(FINDING)]], result }, next: [] });
  const block: Block = {
    kind: 'flow',
    ...step.header,
    locals: [
      [CONTENT, content(step, written)],
      ...[VERDICT, REASON, FINDING].map((name) => [name, literal(null)] as const),
    ],
    nodes,
    result: apply(
      'choose',
      variable(FINDING),
      apply('merge', literal({ passed: false }), variable(FINDING)),
      literal({ passed: true }),
    ),
  };
  step.variables.set(FAILURE, [], { point: step.entry });
  if (written.on_fail === undefined) return { block };
  const passed = { when: lookUp({ kind: 'result' }, ['passed']), to: step.onward() };
  return { block, next: [passed, { to: step.jump(written.on_fail, ['on_fail']) }] };
});

/** The content to check. Null, as from an input that was not given, must not pass as harmless content. */
function content(step: StepContext, written: Written): Expression {
  const { content: given = null, input = null } = written;
  const key = given === null ? 'input' : 'content';
  if ((given === null) === (input === null)) {
    const message = 'A guardrail needs one of "content" and "input".';
    step.error([], { code: 'missing_key', message, hint: 'Say what to check, as in content: $input.message.' });
  }
  const value = step.variables.value(given ?? input, [key]);
  const missing = apply(
    'fail',
    literal('no_content'),
    literal(`There is nothing to check: "${key}" is null or missing.`),
  );
  return apply('choose', apply('exists', value), joined(value), missing);
}

function moderation(step: StepContext, written: Written, earlier: number): CallBlock {
  return {
    kind: 'call',
    id: earlier === 0 ? 'moderation' : `moderation ${earlier + 1}`,
    step: step.header.step,
    output: VERDICT,
    outputSchema: { type: 'object', properties: { flagged: { type: 'boolean' } }, required: ['flagged'] },
    target: { kind: 'moderation' },
    arguments: mapping({ input: variable(CONTENT) }),
    options: compileCallOptions(written),
  };
}

/** Gives the reason why the content fails the check, or null. The reason never quotes the content. */
function failureReason(check: Check): Expression {
  const text = variable(CONTENT);
  const when = (test: Expression, ...reason: (string | Expression)[]) => [test, joined(...reason)];
  const first = (...cases: Expression[][]) => apply('choose', ...cases.flat(), literal(null));
  switch (check.type) {
    case 'prompt_injection':
    case 'pii': {
      const found = apply(check.type === 'pii' ? 'find_personal_data' : 'find_injection', text);
      return first(when(found, 'The content holds ', found, '.'));
    }
    case 'moderation':
      return first(
        when(
          variable(VERDICT, ['flagged']),
          'The provider flagged the content: ',
          variable(VERDICT, ['categories']),
          '.',
        ),
      );
    case 'regex': {
      const { pattern = '', block_on_match: blocks = true } = check;
      const matches = applyStrictly('matches', text, literal(pattern));
      return first(
        when(
          blocks ? matches : apply('not', matches),
          `The content ${blocks ? 'matches' : 'does not match'} the pattern ${pattern}.`,
        ),
      );
    }
    case 'length': {
      const { min = 0, max } = check;
      const length = apply('count_characters', text);
      const bound = (test: 'less_than' | 'greater_than', limit: number, name: string) =>
        when(
          apply(test, length, literal(limit)),
          'The content has ',
          length,
          ` characters, and the ${name} is ${limit}.`,
        );
      return first(bound('less_than', min, 'least'), max === undefined ? [] : bound('greater_than', max, 'most'));
    }
  }
}
