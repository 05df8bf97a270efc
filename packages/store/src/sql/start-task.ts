import type { NewRun } from '@belay/runtime';
import type { Database } from '../database.ts';
import { insertRun, valueOfKeys, valuesOfRun } from './create-runs.ts';
import type { TaskHead } from './read-tasks.ts';
import { createUnlessKeyHeld } from './run-keys.ts';

/** Payloads are JSON text. */
export interface StoredMessage {
  /** A hash of the caller and the message's id. */
  readonly key: string;
  readonly taskId: string;
  /** The work item that it answers. */
  readonly itemId: string | null;
  readonly message: string;
}

export interface TaskStart {
  readonly task: Pick<TaskHead, 'id' | 'namespace' | 'contextId' | 'caller' | 'skill'> & {
    /** The caller is asked only about work items of the kind `input`. */
    readonly inputOnly?: boolean;
    readonly agent?: string;
    /** The run's `run.context_id`. */
    readonly conversation?: string;
  };
  readonly run: NewRun;
  readonly message: StoredMessage;
  /**
   * When an existing task has been told which skill to use: the id of the run that asked, which the new run replaces.
   */
  readonly replaces: string | null;
  /** Whether the caller may read a run that it did not start. The task follows one that has its run's idempotency key. */
  readonly readsAll?: boolean;
}

/**
 * Lock order: the task, then the message's key. Copies of one message wait for each other on that key, and only the
 * one that inserts it writes anything else.
 */
const START_TASK = {
  name: 'start-task',
  text: `
    WITH question AS MATERIALIZED (
      SELECT FROM tasks WHERE id = $14::uuid AND namespace = $2::text AND run_id = $19::uuid FOR NO KEY UPDATE
    ), message AS (
      INSERT INTO task_messages (namespace, key, task_id, item_id, message)
      SELECT $2, $20::text, $14, $21::uuid, $22::text WHERE $19 IS NULL OR EXISTS (SELECT FROM question)
      ON CONFLICT DO NOTHING
      RETURNING 1
    ), task AS (
      INSERT INTO tasks (id, namespace, context_id, caller, skill, input_only, run_id, agent, conversation)
      SELECT $14, $2, $15::text, $16::text, $17::text, $18::boolean, $1::uuid, $24::text, $25::text FROM message
      ON CONFLICT (id) DO UPDATE SET skill = EXCLUDED.skill, run_id = EXCLUDED.run_id, conversation = EXCLUDED.conversation
    ) ${insertRun('message', '$23')}
    RETURNING 1`,
};

/** Lock order: the run, then as above. The run thus cannot end or be deleted without seeing the task. */
const JOIN_TASK = {
  name: 'join-task',
  text: `
    WITH run AS MATERIALIZED (
      SELECT NOT $12::bool AND started_by_id IS DISTINCT FROM $5::text AS hidden FROM runs
      WHERE id = $1::uuid AND namespace IS NOT DISTINCT FROM $2::text FOR SHARE
    ), question AS MATERIALIZED (
      SELECT FROM tasks WHERE id = $3::uuid AND namespace = $2 AND run_id = $8::uuid AND EXISTS (SELECT FROM run)
      FOR NO KEY UPDATE
    ), message AS (
      INSERT INTO task_messages (namespace, key, task_id, item_id, message)
      SELECT $2, $9::text, $3, $10::uuid, $11::text FROM run WHERE $8 IS NULL OR EXISTS (SELECT FROM question)
      ON CONFLICT DO NOTHING
      RETURNING 1
    )
    INSERT INTO tasks (id, namespace, context_id, caller, skill, input_only, run_id, joined, hidden, agent)
    SELECT $3, $2, $4::text, $5, $6::text, $7::boolean, $1, true, hidden, $13::text FROM message, run
    ON CONFLICT (id) DO UPDATE SET skill = EXCLUDED.skill, run_id = EXCLUDED.run_id, joined = true, hidden = EXCLUDED.hidden
    RETURNING 1`,
};

export async function startTask(database: Database, start: TaskStart): Promise<boolean> {
  const { task, run, message, replaces, readsAll = false } = start;
  const { agent = '', conversation } = task;
  const ofTask = [task.id, task.contextId, task.caller, task.skill, task.inputOnly ?? false, replaces];
  const ofMessage = [message.key, message.itemId, message.message];
  const written = await createUnlessKeyHeld(
    database,
    run,
    () =>
      database.query(START_TASK, [...valuesOfRun(run), ...ofTask, ...ofMessage, valueOfKeys(run), agent, conversation]),
    (holderId) => database.query(JOIN_TASK, [holderId, run.namespace, ...ofTask, ...ofMessage, readsAll, agent]),
  );
  return written.length > 0;
}
