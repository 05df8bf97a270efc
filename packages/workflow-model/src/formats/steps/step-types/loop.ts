import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, literal, lookUp, variable } from '../../../expressions/build.ts';
import type { FlowBlock, SetBlock } from '../../../plan/blocks.ts';
import { anyValue, word } from '../../../shape/fields.ts';
import { isJsonList, type Json } from '../../../values/json.ts';
import { compileCondition, conditionField } from '../conditions.ts';
import { soleBlock } from '../flow-builder.ts';
import { HIDDEN } from '../references.ts';
import type { StepContext } from '../step-context.ts';
import { baseFields, flowFields, type Lowered, nestedSteps } from '../step-fields.ts';
import { type StepType, stepType } from '../step-type.ts';
import { BREAK_LOOP } from '../step-variables.ts';

const DEFAULT_MAX = 100;
const ITERATION = 'iteration';

/** `max` is checked against this hidden counter, because the body may assign to `iteration`. */
const ROUND = `${HIDDEN}round`;

const schema = z.strictObject({
  ...baseFields('loop'),
  over: anyValue.optional().describe('A list, or a reference to one.'),
  as: word.optional().describe('The variable for the item. Default item.'),
  index_as: word.optional().describe('The variable for its index, from 0. Default index.'),
  concurrency: z.int().min(1).optional().describe('How many rounds run at once. Default 1.'),
  while: conditionField.optional().describe('Tested before each round.'),
  on_exhausted: word.optional().describe('Where a while loop goes at max. Without it, that is a failure.'),
  max: z.int().min(1).optional().describe('The most rounds. Default 100.'),
  do: nestedSteps.optional().describe('The body, which runs top to bottom.'),
  ...flowFields,
});

type Written = z.output<typeof schema>;

export const loop: StepType = {
  nests: { key: 'do', apart: false },
  ...stepType(schema, (written, step) => {
    const { over = null, while: condition = null } = written;
    if ((over === null) === (condition === null)) {
      const message = `A loop has either "over" or "while", and this has ${over === null ? 'neither' : 'both'}.`;
      step.error([], { code: 'bad_loop', message, hint: 'Use "over" for a list, and "while" for a condition.' });
    }
    const isWhile = over === null && condition !== null;
    for (const key of isWhile ? (['as', 'index_as', 'concurrency'] as const) : (['on_exhausted'] as const)) {
      if (written[key] === undefined) continue;
      const message = `"${key}" does nothing in a loop with "${isWhile ? 'while' : 'over'}".`;
      if (key === 'concurrency') step.idleSafeguard([key], message, 'Its rounds always take turns. Remove it.');
      else step.warn([key], { code: 'no_effect', message, hint: 'Remove it.' }, 'key');
    }
    return isWhile ? lowerWhile(written, condition, step) : lowerEach(written, over ?? [], step);
  }),
};

function lowerBody(step: StepContext, locals: readonly string[]): FlowBlock {
  const [body] = step.nested(locals);
  // A loop may have no rounds at all.
  step.entry.successors.push(step.done);
  body?.exit.successors.push(step.done);
  return body?.flow ?? { kind: 'flow', id: '', nodes: [] };
}

function lowerEach(written: Written, items: Json, step: StepContext): Lowered {
  const { as = 'item', index_as: indexAs = 'index', max = DEFAULT_MAX, concurrency = 1 } = written;
  const over = step.variables.value(items, ['over']);
  if (!isJsonList(items) && over.kind !== 'path' && over.kind !== 'cel') {
    const message = '"over" must be a list, or one reference to a list.';
    step.error(['over'], { code: 'bad_value', message, hint: 'A reference starts with "$", as in $input.items.' });
  }
  step.variables.checkName(as, ['as']);
  step.variables.checkName(indexAs, ['index_as']);
  if (as === indexAs) {
    const message = `The item and its index are both named ${quote(as)}.`;
    step.error(['as'], { code: 'bad_name', message, hint: 'Give "as" and "index_as" different names.' });
  }
  step.variables.iterate(as, over);
  const body = lowerBody(step, [as, indexAs]);
  return {
    block: { kind: 'each', ...step.header, over, as, indexAs, max, concurrency, body: soleBlock(body) ?? body },
  };
}

function lowerWhile({ max = DEFAULT_MAX, on_exhausted }: Written, condition: Json, step: StepContext): Lowered {
  const [TEST, BODY] = [0, 1];
  step.variables.declare(ITERATION);
  step.variables.declare(BREAK_LOOP);
  const holds = compileCondition(step, condition, ['while']);
  const body = { ...lowerBody(step, [ITERATION, BREAK_LOOP]), id: 'round' };

  // With `on_exhausted`, a loop that reaches its max ends normally, with its result. It sets this hidden variable so
  // that the flow around it takes that route.
  const exhausted = on_exhausted === undefined ? undefined : step.flow.hiddenVariable('exhausted');
  const isSpent = apply('greater_than', variable(ROUND), literal(max));
  const message = literal(`The loop's condition still holds after its max of ${max} rounds.`);
  const atLimit = exhausted === undefined ? apply('fail', literal('loop_limit'), message) : literal(false);
  const test: SetBlock = {
    kind: 'set',
    id: 'test',
    assignments: [
      [ROUND, apply('sum', { kind: 'list', items: [variable(ROUND), literal(1)] })],
      [ITERATION, variable(ROUND)],
      ...(exhausted === undefined ? [] : [[exhausted, apply('all', isSpent, holds)] as const]),
    ],
    result: apply('all', holds, apply('choose', isSpent, atLimit, literal(true))),
  };
  const block: FlowBlock = {
    kind: 'flow',
    ...step.header,
    locals: [
      [ROUND, literal(0)],
      [ITERATION, literal(0)],
      [BREAK_LOOP, literal(false)],
    ],
    collect: BODY,
    nodes: [
      { block: test, next: [{ when: lookUp({ kind: 'result' }), to: BODY }] },
      { block: body, next: [{ when: apply('not', variable(BREAK_LOOP)), to: TEST }] },
    ],
  };
  if (on_exhausted === undefined || exhausted === undefined) return { block };
  const spent = { when: variable(exhausted), to: step.jump(on_exhausted, ['on_exhausted']) };
  return { block, next: [spent, { to: step.onward() }] };
}
