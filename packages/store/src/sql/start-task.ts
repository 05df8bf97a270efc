import { SEMANTICS_VERSION } from '@belay/engine';
import type { TaskStart } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from './wake-timing.ts';

/**
 * Lock order: the task, then the message's key. Copies of one message wait for each other on that key, and only the
 * one that inserts it writes anything else.
 */
const START_TASK = {
  name: 'start-task',
  text: `
    WITH question AS MATERIALIZED (
      SELECT FROM tasks WHERE id = $1::uuid AND namespace = $2::text AND run_id = $6::uuid FOR NO KEY UPDATE
    ), message AS (
      INSERT INTO task_messages (namespace, key, task_id, item_id, message)
      SELECT $2, $7::text, $1, $8::uuid, $9::text WHERE $6 IS NULL OR EXISTS (SELECT FROM question)
      ON CONFLICT DO NOTHING
      RETURNING 1
    ), task AS (
      INSERT INTO tasks (id, namespace, context_id, caller, skill, run_id, input_only)
      SELECT $1, $2, $3::text, $4::text, $5::text, $10::uuid, $19::boolean FROM message
      ON CONFLICT (id) DO UPDATE SET skill = EXCLUDED.skill, run_id = EXCLUDED.run_id
    )
    INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, job, semantics, traceparent, due_at)
    SELECT $10, $2, $11::text, $12::int, $13::text, $14::text, $15::text, $16::text, $17::int, $18::text, ${WAKE_DUE}
    FROM message
    RETURNING 1`,
};

export async function startTask(database: Database, { task, run, message, replaces }: TaskStart): Promise<boolean> {
  const ofTask = [task.id, task.namespace, task.contextId, task.caller, task.skill, replaces];
  const ofMessage = [message.key, message.itemId, message.message];
  const ofRun = [run.runId, run.workflowId, run.revision, run.planHash, run.input, run.startedBy, run.job];
  const values = [...ofTask, ...ofMessage, ...ofRun, SEMANTICS_VERSION, run.traceparent, task.inputOnly ?? false];
  return (await database.query(START_TASK, values)).length > 0;
}
