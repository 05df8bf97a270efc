import { compileWorkflow, type Json, type JsonObject } from '@belay/workflow-model';
import { start, type World } from '../world.ts';

const SCHEMAS: Record<string, JsonObject> = {
  load: { type: 'object', properties: { file: { type: 'string' }, rows: { type: 'integer' } }, required: ['file'] },
};

interface Options {
  readonly input?: JsonObject;
  readonly job?: string;
  readonly judge?: 'human' | 'model';
}

/** Starts a guide from all that follows its name. Each tool is on the server `s`, and only `load` requires anything. */
export function runGuide(text: string, { input, job, judge = 'human' }: Options = {}): World {
  const { plan, errors } = compileWorkflow(`name: Test\n${text}`, { strict: true });
  if (!plan) throw new Error(errors.map(({ line, message }) => `${line}: ${message}`).join('\n'));
  const run = start(JSON.parse(JSON.stringify(plan)), { input, launch: { job: job ?? null, judge } });
  if (run.inFlight.includes('tools')) findTools(run);
  return run;
}

/** A guide with one job, `j`. */
export function runJob(steps: string, options: Options & { strategy?: string } = {}): World {
  return runGuide(`jobs:\n  j:\n    strategy: ${options.strategy ?? '{}'}\n    steps:${steps}`, options);
}

export function findTools(run: World): void {
  const names = run.sent[0].arguments.names as string[];
  const found = names.map((name) => [name, { server: 's', tool: name, input_schema: SCHEMAS[name] ?? {} }]);
  run.finish('tools', Object.fromEntries(found));
}

/** The step ids of the calls in flight. */
export function calling(run: World): string[] {
  return run.inFlight.map((path) => run.sent.findLast((call) => call.path === path)?.step);
}

export function asking(run: World): string[] {
  return run.openItems.map(({ id }) => id);
}

/** Ends the step's oldest call in flight, and gives its arguments. */
export function finish(run: World, step: string, result: Json = null): JsonObject {
  const path = run.inFlight[calling(run).indexOf(step)];
  if (path === undefined) throw new Error(`${step} is not calling. ${run.error?.message ?? ''}`);
  const sent = run.sent.findLast((call) => call.path === path);
  run.finish(path, result);
  return sent.arguments;
}

export function answer(run: World, step: string, output: Json): void {
  const item = run.openItems.find(({ id }) => id === step);
  if (!item) throw new Error(`${step} is not asking. ${run.error?.message ?? ''}`);
  run.answer(item.path, output);
}
