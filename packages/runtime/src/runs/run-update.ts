import type { Failure, ItemEnd, ItemKind, RunRecord, RunStatus, Usage } from '@belay/engine';
import type { CallTarget, Json } from '@belay/workflow-model';
import type { CallProgress } from '../ports/connector.ts';
import { workItemId } from '../work-items/item-request.ts';

type StepUpdate =
  | { type: 'step_started'; target: CallTarget | null; input: Json }
  | { type: 'step_edited'; input: Json }
  | { type: 'step_warned'; message: string }
  | { type: 'step_retrying'; attempt: number; reason: string; delay_ms: number }
  | {
      type: 'step_ended';
      status: 'completed' | 'failed' | 'cancelled';
      output: Json;
      error: Failure | null;
      usage: Usage | null;
      reused: boolean;
    }
  | { type: 'work_item_opened'; work_item_id: string; kind: ItemKind; prompt: string }
  | { type: 'work_item_closed'; work_item_id: string; status: ItemEnd; by: string | null }
  | ({ type: 'progress' } & CallProgress)
  | { type: 'token'; attempt: number; text: string }
  /** The turn is tried again, and its text so far does not count. */
  | { type: 'tokens_discarded' };

/** One thing that happens in a run, as its listeners are told. */
export type RunUpdate = { timestamp: string } & (
  | { type: 'run_status'; status: RunStatus }
  | ({ step: string; path: string } & StepUpdate)
);

export function viewRecord(runId: string, record: RunRecord): RunUpdate {
  const timestamp = new Date(record.at).toISOString();
  if (record.type === 'run_status') return { type: record.type, timestamp, status: record.status };
  const place = { timestamp, step: record.id, path: record.path };
  switch (record.type) {
    case 'step_started':
      return { type: record.type, ...place, target: record.target ?? null, input: record.input };
    case 'step_edited':
      return { type: record.type, ...place, input: record.input };
    case 'step_warned':
      return { type: record.type, ...place, message: record.message };
    case 'step_retrying':
      return { type: record.type, ...place, attempt: record.attempt, reason: record.reason, delay_ms: record.delayMs };
    case 'step_ended': {
      const { status, output, error, usage = null, reused = false } = record;
      return { type: record.type, ...place, status, output, error, usage, reused };
    }
    case 'item_opened': {
      const { kind, prompt } = record;
      return { type: 'work_item_opened', ...place, work_item_id: workItemId(runId, record.item), kind, prompt };
    }
    case 'item_closed': {
      const { status, by } = record;
      return { type: 'work_item_closed', ...place, work_item_id: workItemId(runId, record.item), status, by };
    }
  }
}
