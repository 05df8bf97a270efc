import { z } from 'zod';
import type { CallOptions } from '../plan/blocks.ts';
import { duration, positiveDuration } from '../shape/fields.ts';
import { gateSchema, readGate } from './approval.ts';

/** What any node or step that calls something may say, in every format. */
export const callOptionsSchema = z.object({
  timeout: positiveDuration.optional().describe('How long one attempt may take.'),
  retries: z.int().min(0).optional().describe('Further attempts after the tool answers with an error. Default 0.'),
  retry_delay: duration.optional().describe('The wait before the first retry. Default 1 second.'),
  retry_backoff: z.number().min(1).optional().describe('Multiplies the wait after each retry. Default 2.'),
  repeatable: z.boolean().optional().describe('Whether making the call twice is harmless.'),
  on_unknown: z.enum(['wait', 'fail']).optional().describe('What to do when the outcome of the call is unknown.'),
  requires_approval: gateSchema.optional().describe('Whether someone must approve the arguments first.'),
});

export function compileCallOptions(written: z.output<typeof callOptionsSchema>): CallOptions {
  return {
    ...(written.timeout !== undefined && { timeoutMs: written.timeout }),
    ...(written.retries !== undefined && { retries: written.retries }),
    ...(written.retry_delay !== undefined && { retryDelayMs: written.retry_delay }),
    ...(written.retry_backoff !== undefined && { retryBackoff: written.retry_backoff }),
    ...(written.repeatable !== undefined && { repeatable: written.repeatable }),
    ...(written.on_unknown !== undefined && { onUnknown: written.on_unknown }),
    ...readGate(written.requires_approval),
  };
}
