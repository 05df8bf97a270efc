import { hasEnded, ITEM_KINDS, RUN_STATUSES, type RunRecord } from '@belay/engine';
import { z } from 'zod';
import { jsonValue } from '../json-value.ts';
import { workItemId, workItemSchema } from '../work-items/item-view.ts';
import {
  awaitedEventSchema,
  compensationSchema,
  failureSchema,
  probeSchema,
  stepSchema,
  stepTargetSchema,
  usageSchema,
  verdictSchema,
  viewAgent,
  viewCompensation,
  viewTarget,
} from './run-view.ts';

const timestamp = z.iso.datetime();

function ofStep<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), timestamp, step: z.string(), path: z.string(), ...shape });
}

export const runUpdateSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('run_status'),
    timestamp,
    status: z.enum(RUN_STATUSES),
    compensation: compensationSchema.nullable().optional().describe('With a final status.'),
    undo_reason: z.string().optional().describe('Sent once, as undoing begins. The status may be the same as before.'),
  }),
  ofStep('step_started', { target: stepTargetSchema.nullable(), agent: stepSchema.shape.agent, input: jsonValue }),
  ofStep('step_edited', { input: jsonValue }),
  ofStep('step_judged', verdictSchema.shape),
  ofStep('step_warned', { message: z.string() }),
  ofStep('step_retrying', { attempt: z.int(), reason: z.string(), delay_ms: z.number() }),
  ofStep('step_probed', probeSchema.shape),
  ofStep('step_ended', {
    status: stepSchema.shape.status.exclude(['running', 'waiting']),
    output: jsonValue,
    error: failureSchema.nullable(),
    usage: usageSchema.nullable(),
    reused: z.boolean(),
    reconciled: stepSchema.shape.reconciled,
  }),
  ofStep('step_undone', {}),
  ofStep('event_awaited', { event: awaitedEventSchema }),
  ofStep('work_item_opened', { work_item_id: z.uuid(), kind: z.enum(ITEM_KINDS), prompt: z.string() }),
  ofStep('work_item_closed', {
    work_item_id: z.uuid(),
    status: workItemSchema.shape.status.exclude(['open']),
    by: z.string().nullable(),
  }),
  ofStep('progress', { progress: z.number(), total: z.number().optional(), message: z.string().optional() }),
  ofStep('token', { attempt: z.int(), text: z.string() }),
  ofStep('tokens_discarded', {}).describe('The turn is tried again, and its text so far does not count.'),
]);

/** One thing that happens in a run, as its listeners are told. */
export type RunUpdate = z.infer<typeof runUpdateSchema>;

export function viewRecord(runId: string, record: RunRecord): RunUpdate {
  const time = { timestamp: new Date(record.at).toISOString() };
  if (record.type === 'run_status') {
    const { type, status, compensation, undoing } = record;
    if (undoing) return { type, ...time, status, undo_reason: undoing.reason };
    return { type, ...time, status, ...(hasEnded(status) && { compensation: viewCompensation(compensation) }) };
  }
  const place = { ...time, step: record.id, path: record.path };
  switch (record.type) {
    case 'step_started':
      return {
        type: record.type,
        ...place,
        target: viewTarget(record.target),
        ...viewAgent(record),
        input: record.input,
      };
    case 'step_edited':
      return { type: record.type, ...place, input: record.input };
    case 'step_judged':
      return { type: record.type, ...place, verdict: record.verdict, rules: [...record.rules] };
    case 'step_warned':
      return { type: record.type, ...place, message: record.message };
    case 'step_retrying':
      return { type: record.type, ...place, attempt: record.attempt, reason: record.reason, delay_ms: record.delayMs };
    case 'step_probed':
      return { type: record.type, ...place, verdict: record.verdict, message: record.message };
    case 'step_ended': {
      const { status, output, error, usage = null, reused = false, reconciled } = record;
      return { type: record.type, ...place, status, output, error, usage, reused, ...(reconciled && { reconciled }) };
    }
    case 'step_undone':
      return { type: record.type, ...place };
    case 'event_awaited':
      return { type: record.type, ...place, event: { name: record.name, key: record.key } };
    case 'item_opened': {
      const { kind, prompt } = record;
      return { type: 'work_item_opened', ...place, work_item_id: workItemId(runId, record.item), kind, prompt };
    }
    case 'item_raised':
      return {
        type: 'work_item_opened',
        ...place,
        work_item_id: workItemId(runId, record.item),
        kind: record.kind,
        prompt: record.prompt,
      };
    case 'item_closed': {
      const { status, by } = record;
      return { type: 'work_item_closed', ...place, work_item_id: workItemId(runId, record.item), status, by };
    }
  }
}
