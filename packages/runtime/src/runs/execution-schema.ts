import { RUN_STATUSES } from '@belay/engine';
import { z } from 'zod';
import { jsonValue } from '../json-value.ts';
import { diagnosticSchema } from '../workflows/workflow-view.ts';

export const nodeStateSchema = z.enum(['idle', 'pending', 'running', 'completed', 'error']);

export const logSchema = z
  .object({
    timestamp: z.iso.datetime(),
    node_id: z.string().nullable(),
    level: z.enum(['info', 'warning', 'error']),
    message: z.string(),
  })
  .meta({ id: 'LogEntry' });

export const executionSchema = z
  .object({
    id: z.uuid(),
    status: z.enum(RUN_STATUSES),
    results: z.record(z.string(), jsonValue).describe("Each finished node's latest result, by id."),
    output: jsonValue.describe("The run's output."),
    errors: z.array(z.string()),
    warnings: z.array(diagnosticSchema).describe('What the checks found that did not stop the run.'),
    logs: z.array(logSchema).describe('The latest 10,000.'),
    node_states: z.record(z.string(), nodeStateSchema),
    duplicate: z
      .literal(true)
      .optional()
      .describe("An earlier run has the workflow's `idempotency_key`, and this is that run."),
  })
  .meta({ id: 'Execution' });

export type Execution = z.infer<typeof executionSchema>;
