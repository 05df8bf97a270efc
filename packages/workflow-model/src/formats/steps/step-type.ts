import type { z } from 'zod';
import type { FlowNode } from '../../plan/blocks.ts';
import type { Json } from '../../values/json.ts';
import type { Nests } from './outline.ts';
import type { StepContext } from './step-context.ts';
import type { FlowFields, Lowered } from './step-fields.ts';

/** All that the compiler knows about one type of step. */
export interface StepType {
  readonly schema: z.ZodType;
  readonly nests?: Nests;
  /** Undefined if the step is too broken to compile. */
  lower(step: StepContext, written: Json): FlowNode | undefined;
}

/**
 * Defines a step type. `compile` must build its block through the context, which records what the step reads, sets and
 * jumps to for the later checks.
 */
export function stepType<Written extends FlowFields & { id: string }>(
  schema: z.ZodType<Written>,
  compile: (written: Written, step: StepContext) => Lowered,
): StepType {
  return {
    schema,
    lower(step, given) {
      const written = step.check(schema, given, []);
      if (written === undefined) return undefined;
      step.begin(written);
      return step.finish(compile(written, step));
    },
  };
}
