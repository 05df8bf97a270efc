import { jsonValue } from '@belay/runtime';
import { z } from 'zod';
import { workflowChoice } from '../runs/run-requests.ts';

/** Existing editors send fields of their own, so unknown ones are ignored here. */
export const executeBody = z.object({ ...workflowChoice, params: jsonValue.optional().describe("The run's input.") });
