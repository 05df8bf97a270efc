import { compileWorkflow, type JsonObject } from '@belay/workflow-model';
import { type Setting, start, type World } from '../world.ts';

/** The fields of a call step whose target does not matter. */
export const CALL = 'type: call, service: shop, method: act';

/** Starts a workflow from its list of steps, which more top-level keys may follow. The plan is stored and read first. */
export function runSteps(steps: string, input: JsonObject = {}, setting: Setting = {}): World {
  const { plan, errors } = compileWorkflow(`name: Test\nsteps:${steps}`, { strict: true });
  if (!plan) throw new Error(errors.map(({ line, message }) => `${line}: ${message}`).join('\n'));
  return start(JSON.parse(JSON.stringify(plan)), { ...setting, input });
}
