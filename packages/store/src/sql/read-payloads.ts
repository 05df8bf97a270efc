import type { RequestKey, StoredItem } from '@belay/runtime';
import type { Database } from '../database.ts';
import { bytesOf, querySized } from './read-sized.ts';

// Reads of rows whose payloads may be large. Each gives the payloads only if they fit in its last parameter.

const READ_ITEM = {
  name: 'read-item',
  text: `
    SELECT id, run_id AS "runId", number, kind, status, created_at AS "createdAt", completed_at AS "completedAt",
      completed_by AS "completedBy", bytes,
      CASE WHEN bytes <= $3 THEN request END AS request, CASE WHEN bytes <= $3 THEN output END AS output,
      version, changes, requesters, consent_link AS "consentLink", consent_user_name AS "consentUserName",
      CASE WHEN bytes <= $3 THEN answers END AS answers
    FROM work_items, LATERAL (SELECT ${bytesOf('request', 'output', 'answers')} AS bytes) size
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2`,
};

export async function readItem(database: Database, namespace: string, id: string): Promise<StoredItem | null> {
  return (await querySized<StoredItem>(database, READ_ITEM, [id, namespace]))[0] ?? null;
}

const READ_OUTCOME = {
  name: 'read-outcome',
  text: `
    SELECT bytes, compensation, CASE WHEN bytes <= $3 THEN output END AS output, CASE WHEN bytes <= $3 THEN error END AS error
    FROM runs, LATERAL (SELECT ${bytesOf('output', 'error')} AS bytes) size
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2`,
};

export interface Outcome {
  readonly compensation: string | null;
  readonly output: string | null;
  readonly error: string | null;
}

export async function readOutcome(database: Database, namespace: string, runId: string): Promise<Outcome | null> {
  return (await querySized<Outcome>(database, READ_OUTCOME, [runId, namespace]))[0] ?? null;
}

const READ_PROGRESS = {
  name: 'read-task-progress',
  text: `
    SELECT bytes, CASE WHEN bytes <= $3 THEN progress END AS progress
    FROM tasks, LATERAL (SELECT ${bytesOf('progress')} AS bytes) size
    WHERE id = $1 AND namespace IS NOT DISTINCT FROM $2`,
};

export async function readProgress(database: Database, namespace: string, id: string): Promise<string | null> {
  return (await querySized<{ progress: string | null }>(database, READ_PROGRESS, [id, namespace]))[0]?.progress ?? null;
}

// The total includes the work items that the messages answer, which the caller reads next.
const READ_MESSAGES = {
  name: 'read-task-messages',
  text: `
    SELECT item_id AS "itemId", bytes, CASE WHEN bytes <= $4 THEN message END AS message
    FROM (
      SELECT m.*, sum(${bytesOf('m.message', 'w.request', 'w.output')}) OVER () AS bytes
      FROM (
        SELECT item_id, message, created_at FROM task_messages
        WHERE task_id = $1 AND namespace IS NOT DISTINCT FROM $2 ORDER BY created_at DESC LIMIT $3
      ) m
      LEFT JOIN work_items w ON w.id = m.item_id AND w.namespace IS NOT DISTINCT FROM $2
    ) sized
    ORDER BY created_at DESC`,
};

/** A task's latest messages, newest first. */
export function readMessages(database: Database, namespace: string, taskId: string, most: number) {
  return querySized<{ message: string; itemId: string | null }>(database, READ_MESSAGES, [taskId, namespace, most]);
}

const READ_SOURCE = {
  name: 'read-source',
  text: `
    SELECT bytes, CASE WHEN bytes <= $3 THEN source END AS source
    FROM plans, LATERAL (SELECT ${bytesOf('source')} AS bytes) size
    WHERE namespace = $1 AND hash = $2`,
};

export async function readSource(database: Database, namespace: string, hash: string): Promise<string | null> {
  return (await querySized<{ source: string }>(database, READ_SOURCE, [namespace, hash]))[0]?.source ?? null;
}

const READ_REPLY = {
  name: 'read-reply',
  text: `
    SELECT bytes, CASE WHEN bytes <= $3 THEN reply END AS reply
    FROM idempotency_keys, LATERAL (SELECT ${bytesOf('reply')} AS bytes) size
    WHERE namespace = $1 AND key = $2`,
};

/** The reply that is stored under an idempotency key. */
export async function readReply(database: Database, { namespace, key }: RequestKey): Promise<string | null> {
  return (await querySized<{ reply: string | null }>(database, READ_REPLY, [namespace, key]))[0]?.reply ?? null;
}
