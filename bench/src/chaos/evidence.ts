import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerEntry } from '@belay/testkit';
import pg from 'pg';
import type { Order } from './orders.ts';

/** What one user did, and was told. */
export interface Story {
  readonly order: Order;
  /** Null until the launch is accepted. */
  runId: string | null;
  /** The run that each of its launches gave. */
  readonly launched: string[];
  wasQueued: boolean;
  /** The value of each event that the user sent, in order. */
  readonly events: number[];
  told: { readonly status: string; readonly output: unknown } | null;
  /** By a cancel, or by answering an unknown outcome with `fail`. */
  wasStopped: boolean;
  trouble: string | null;
  /** `afterEntries` is the length of the ledger just before the approval was sent. */
  readonly approvals: { readonly arguments: object; readonly afterEntries: number }[];
  /** The label of each call that the user asked to be made again. */
  readonly retried: string[];
  /** The label of each call that the user answered with `fail`. */
  readonly givenUp: string[];
  /** How many of the unknown outcomes that the user was asked about were for calls that the tool never got. */
  unreceived: number;
}

/** A run as the database has it once all is over. */
export interface StoredRun {
  readonly id: string;
  /** Its order's name. */
  readonly name: string;
  readonly isChild: boolean;
  /** It is a child that only undoes another. */
  readonly isUndo: boolean;
  readonly compensation: string | null;
  readonly status: string;
  readonly output: unknown;
  readonly error: { readonly code: string; readonly message: string } | null;
  /** Each final status that its journal holds. */
  readonly endings: readonly string[];
  readonly openItems: number;
  readonly unknownOutcomes: number;
  /** The longest time with no news in its history, but for its waits for a person or for a child. */
  readonly longestStallMs: number;
}

export interface Evidence {
  readonly stories: readonly Story[];
  readonly runs: readonly StoredRun[];
  readonly ledger: readonly LedgerEntry[];
  /** The labels of the calls that a proxy answered with a 5xx after their effect. */
  readonly spoiled: readonly string[];
  /** Processes that ended by themselves, and replies that no fault excuses. */
  readonly mishaps: readonly string[];
}

const FINAL = ['completed', 'failed', 'cancelled'];

export const hasEnded = (status: string) => FINAL.includes(status);

export function newStory(order: Order): Story {
  return {
    order,
    runId: null,
    launched: [],
    wasQueued: false,
    events: [],
    told: null,
    wasStopped: false,
    trouble: null,
    approvals: [],
    retried: [],
    givenUp: [],
    unreceived: 0,
  };
}

const READ_RUNS = `
  SELECT id, input::json->>'name' AS name, parent_call IS NOT NULL AS "isChild", status, output::json, error::json,
    undo_of IS NOT NULL AS "isUndo", compensation,
    ARRAY(
      SELECT record->>'status' FROM journal, json_array_elements(records::json) record
      WHERE run_id = r.id AND record->>'type' = 'run_status' AND record->>'status' = ANY($2)
    ) AS endings,
    (SELECT count(*)::int FROM work_items WHERE run_id = r.id AND status = 'open') AS "openItems",
    (SELECT count(*)::int FROM work_items WHERE run_id = r.id AND kind = 'unknown_outcome') AS "unknownOutcomes",
    (
      SELECT COALESCE(max(next_at - at), 0) FROM (
        SELECT record, (record->>'at')::float8 AS at, lead((record->>'at')::float8) OVER (ORDER BY seq, n) AS next_at
        FROM journal, json_array_elements(records::json) WITH ORDINALITY AS e(record, n) WHERE run_id = r.id
      ) gaps
      WHERE record->>'status' IS DISTINCT FROM 'waiting' AND r.workflow_id NOT IN ('parent', 'shared_child')
        AND r.workflow_id NOT LIKE 'saga%'
    ) AS "longestStallMs"
  FROM runs r WHERE input::json->>'name' = ANY($1)`;

async function read(databaseUrl: string, names: readonly string[]): Promise<StoredRun[]> {
  const client = new pg.Client(databaseUrl).on('error', () => undefined);
  await client.connect();
  return (await client.query<StoredRun>(READ_RUNS, [names, FINAL]).finally(() => client.end())).rows;
}

export async function countEnded(databaseUrl: string, names: readonly string[]): Promise<number> {
  return (await read(databaseUrl, names)).filter(({ isChild, status }) => !isChild && hasEnded(status)).length;
}

/** A cancelled run's child may outlive it for a moment, so this waits a while for runs that have not ended. */
export async function readRuns(databaseUrl: string, stories: readonly Story[]): Promise<StoredRun[]> {
  const names = stories.map(({ order }) => order.input.name);
  for (let waited = 0; ; waited++) {
    const runs = await read(databaseUrl, names);
    if (waited === 15 || runs.every(({ status }) => hasEnded(status))) return runs;
    await sleep(1000);
  }
}
