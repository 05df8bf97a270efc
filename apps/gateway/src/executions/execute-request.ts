import { jsonValue, type LaunchRequest } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { z } from 'zod';
import { chosenWorkflow, LAUNCH_DOCS, launchFields } from '../runs/run-requests.ts';

/** Existing editors send fields of their own, so unknown ones are ignored here. */
export const executeBody = z
  .object({ ...launchFields, params: jsonValue.optional().describe('Another name for input.') })
  .meta(LAUNCH_DOCS);

export function launchRequestOf(body: z.infer<typeof executeBody>, trusted?: boolean): LaunchRequest {
  const { input, params, job } = body;
  if (input !== undefined && params !== undefined)
    throw new BelayError('invalid_request', 'Give params or input, not both: they mean the same.');
  return { workflow: chosenWorkflow(body, trusted), input: input === undefined ? params : input, job };
}
