import { z } from 'zod';
import { quote } from '../../../diagnostics/wording.ts';
import { apply, literal, lookUp } from '../../../expressions/build.ts';
import { listOf, word } from '../../../shape/fields.ts';
import { compileCondition, conditionField } from '../conditions.ts';
import { baseFields, errorField } from '../step-fields.ts';
import { stepType } from '../step-type.ts';

const schema = z.strictObject({
  ...baseFields('router'),
  // oxlint-disable-next-line unicorn/no-thenable -- The format names this key, and its value is never a function.
  routes: listOf(z.strictObject({ when: conditionField, then: word })).describe('The first that matches is taken.'),
  default: word.optional().describe('Where to go when no route matches. Without it, that is a failure.'),
  ...errorField,
});

/** The step's result is the id that it chose, so the history shows the choice and a bad comparison fails the step. */
export const router = stepType(schema, ({ routes, default: fallback }, step) => {
  const targets = new Map<string, number | null>();
  const choices = routes.flatMap((route, index) => {
    targets.set(route.then, step.jump(route.then, ['routes', index, 'then']));
    return [compileCondition(step, route.when, ['routes', index, 'when']), literal(route.then)];
  });
  if (fallback === undefined) {
    const message = `No route of ${quote(step.header.id)} matched, and it has no "default".`;
    choices.push(apply('fail', literal('no_route'), literal(message)));
  } else {
    targets.set(fallback, step.jump(fallback, ['default']));
    choices.push(literal(fallback));
  }
  const result = { kind: 'function', name: 'choose', arguments: choices } as const;
  return {
    block: { kind: 'set', ...step.header, assignments: [], result },
    next: [...targets].map(([id, to]) => ({ when: apply('equals', lookUp({ kind: 'result' }), literal(id)), to })),
  };
});
