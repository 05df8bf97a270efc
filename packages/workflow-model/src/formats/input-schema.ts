import type { InputDeclaration, Plan } from '../plan/plan.ts';
import type { Json, JsonObject } from '../values/json.ts';

export type InputSchema = {
  readonly type: 'object';
  readonly properties: Readonly<Record<string, JsonObject>>;
  readonly required: readonly string[];
};

type Inputs = Pick<Plan, 'inputs' | 'jobs'>;

/** What `checkInput` accepts, with `job` beside the inputs where a run has to name one. */
export function inputSchemaOf(plan: Inputs): InputSchema {
  const properties = plan.inputs.map((input): [string, JsonObject] => [input.name, describeInput(input)]);
  const required = plan.inputs.filter((input) => input.required).map(({ name }) => name);
  if (!takesJob(plan)) return { type: 'object', properties: Object.fromEntries(properties), required };
  const jobs = (plan.jobs ?? []).filter(({ fault }) => fault === undefined);
  const lines = jobs.map(({ id, name, description }) => `${id}: ${description ?? name ?? id}`);
  const job = {
    type: 'string',
    ...(jobs.length > 0 && { enum: jobs.map(({ id }) => id) }),
    description: ['Which job to do.', ...lines].join('\n'),
  };
  return {
    type: 'object',
    properties: Object.fromEntries([['job', job], ...properties]),
    required: ['job', ...required],
  };
}

/** Whether `job` beside the inputs names the job to run. It does not if the guide declares an input called `job`. */
export function takesJob({ inputs, jobs = [] }: Inputs): boolean {
  return jobs.length > 1 && !inputs.some(({ name }) => name === 'job');
}

/** Splits a value that fits `inputSchemaOf` into the run's input and the name of its job. */
export function splitJob(given: JsonObject, hasJob: boolean): { input: Json; job: string | undefined } {
  const { job, ...input } = given;
  return hasJob && typeof job === 'string' ? { input, job } : { input: given, job: undefined };
}

function describeInput({ type, description, default: fallback }: InputDeclaration): JsonObject {
  return {
    ...(type !== undefined && { type }),
    // Some models' APIs refuse a list that says nothing of its items.
    ...(type === 'array' && { items: {} }),
    ...(description !== undefined && { description }),
    ...(fallback !== undefined && fallback !== null && { default: fallback }),
  };
}
