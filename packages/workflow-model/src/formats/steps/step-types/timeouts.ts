import type { z } from 'zod';
import { isLiteral } from '../../../expressions/build.ts';
import type { ErrorHandler } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import { anyValue, positiveDuration, word } from '../../../shape/fields.ts';
import type { Json } from '../../../values/json.ts';
import type { StepContext } from '../step-context.ts';

export const durationField = anyValue.meta({ type: ['number', 'string'] }).optional();

/** For the steps that wait for someone's answer. */
export const timeoutFields = {
  timeout: durationField.describe('How long to wait for the answer. Default: for ever.'),
  on_timeout: word.optional().describe('Where to go when that time has passed. Without it, that is a failure.'),
};

export function compileTimeout(
  step: StepContext,
  { timeout, on_timeout }: z.output<z.ZodObject<typeof timeoutFields>>,
): { timing: { after?: Expression }; onError: ErrorHandler[] } {
  const after = compileDuration(step, timeout, 'timeout', positiveDuration);
  const timing = after ? { after } : {};
  if (on_timeout === undefined) return { timing, onError: [] };
  if (!after) {
    const message = '"on_timeout" does nothing, because the step has no "timeout".';
    step.idleSafeguard(['on_timeout'], message, 'Add "timeout".');
  }
  return { timing, onError: [{ code: 'timed_out', to: step.jump(on_timeout, ['on_timeout'], step.entry) }] };
}

/** A duration leaves an expression as ISO 8601 text, which a wait does not read. */
const IN_SECONDS = 'double(duration(length))';

/** Compiles a duration. One that holds a reference can be checked only when the step runs. */
export function compileDuration(
  step: StepContext,
  written: Json | undefined,
  key: string,
  rule: z.ZodType,
): Expression | undefined {
  if (written === undefined || written === null || written === '') return undefined;
  const length = step.variables.value(written, [key]);
  if (isLiteral(length) || typeof written !== 'string') step.check(rule, written, [key]);
  return length.kind === 'cel' ? { kind: 'cel', source: IN_SECONDS, names: [['length', length]] } : length;
}
