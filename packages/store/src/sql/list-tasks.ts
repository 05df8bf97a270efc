import type { Database } from '../database.ts';
import { NIL_UUID } from './list-runs.ts';
import { TASK_HEAD, TASK_STATE, type TaskHead, type TaskState } from './read-tasks.ts';

/** Only a remote agent rejects a task. One that waits for a consent is `auth-required`. */
type ShownState = TaskState | 'rejected' | 'auth-required';

export interface TaskFilter {
  /** Default: Belay's own agent. */
  readonly agent?: string | undefined;
  readonly caller?: string | undefined;
  readonly contextId?: string | undefined;
  readonly state?: ShownState | undefined;
  readonly changedSince?: Date | undefined;
  readonly after?: Pick<TaskHead, 'changedAt' | 'id'> | undefined;
  readonly limit: number;
  /** The total stops at this number, so that counting does not read the whole history. */
  readonly countUpTo: number;
}

/** The `listed_as` of the tasks in each final state. */
const ENDED = new Map<ShownState, string>([
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['canceled', 'cancelled'],
]);

/** The run of a task that a remote agent has rejected or cancelled is a failed one. */
const IS_IN_STATE = `
  CASE WHEN $3::text IS NULL OR t.listed_as <> 'failed' THEN true
    WHEN t.remote_state IN ('rejected', 'canceled') THEN t.remote_state = $3 ELSE $3 = 'failed' END`;
const LIVE_STATE = `
  CASE WHEN s.state = 'input-required' AND (t.remote_state = 'auth-required' OR w.kind = 'authorization')
    THEN 'auth-required' ELSE s.state END`;

/**
 * A2A orders tasks by their latest change. For an ended task that is its `ended_at`, so an index has the tasks of each
 * final state in order, and a page is taken from each. The state and the latest change of a live task are not stored, so
 * each live task in the scope is looked at, unless a final state is asked for.
 *
 * `columns` are joined as in the index that serves them, and compared with $1.
 */
function listing(...columns: string[]) {
  // As a plain comparison, the agent would look so rare to Postgres that it might not read the index in order.
  const ofAgent = 'CASE WHEN t.agent = $10::text THEN true ELSE false END';
  const inScope = `${['namespace', ...columns].map((column) => `t.${column}`).join(String.raw` || E'\n' || `)} = $1 AND ${ofAgent}`;
  const ended = (condition: string, limit: string) => `
    unnest($2::run_status[]) wanted, LATERAL (
      SELECT id, ended_at FROM tasks t
      WHERE ${inScope} AND listed_as = wanted AND ended_at >= $4::timestamptz AND ${condition} AND ${IS_IN_STATE}
      ORDER BY ended_at DESC, id DESC LIMIT ${limit}
    ) ended`;
  return {
    name: ['list-tasks', ...columns].join('-'),
    text: `
      WITH live AS MATERIALIZED (
        SELECT t.id, s.changed_at FROM tasks t ${TASK_STATE}
        WHERE $9::bool AND ${inScope} AND t.listed_as = 'running'
          AND ($3::text IS NULL OR ${LIVE_STATE} = $3) AND ($4 = '-infinity'::timestamptz OR s.changed_at >= $4)
      ), page AS (
        SELECT * FROM live WHERE (changed_at, id) < ($5::timestamptz, $6::uuid)
        UNION ALL
        SELECT ended.* FROM ${ended('(ended_at, id) < ($5, $6)', '$7')}
        ORDER BY changed_at DESC, id DESC LIMIT $7
      )
      SELECT counted.total, heads.*
      FROM (
        SELECT count(*)::int AS total FROM (SELECT FROM live UNION ALL SELECT FROM ${ended('true', '$8')} LIMIT $8) matching
      ) counted
      LEFT JOIN (
        SELECT ${TASK_HEAD} FROM page CROSS JOIN LATERAL (SELECT * FROM tasks WHERE id = page.id LIMIT 1) t ${TASK_STATE}
      ) heads ON true
      ORDER BY "changedAt" DESC, id DESC`,
  };
}

const OF_ANY_CALLER = { anyContext: listing(), oneContext: listing('context_id') };
const OF_ONE_CALLER = { anyContext: listing('caller'), oneContext: listing('caller', 'context_id') };
const OF_ONE_AGENT = listing('caller', 'agent');

export async function listTasks(
  database: Database,
  namespace: string,
  { agent = '', contextId, caller, state, changedSince, after, limit, countUpTo }: TaskFilter,
): Promise<{ heads: TaskHead[]; total: number }> {
  const { anyContext, oneContext } = caller === undefined ? OF_ANY_CALLER : OF_ONE_CALLER;
  const isByAgent = agent !== '' && caller !== undefined && contextId === undefined;
  const mayHaveFailed = agent.startsWith('agents/') && (state === 'rejected' || state === 'canceled');
  const rows = await database.query<(TaskHead | { id: null }) & { total: number }>(
    isByAgent ? OF_ONE_AGENT : contextId === undefined ? anyContext : oneContext,
    [
      [namespace, caller, isByAgent ? agent : contextId].filter((part) => part !== undefined).join('\n'),
      [...ENDED].flatMap(([final, listedAs]) =>
        state === undefined || state === final || (mayHaveFailed && final === 'failed') ? [listedAs] : [],
      ),
      state,
      changedSince ?? '-infinity',
      after?.changedAt ?? 'infinity',
      after?.id ?? NIL_UUID,
      limit,
      countUpTo,
      state === undefined || !(ENDED.has(state) || state === 'rejected'),
      agent,
    ],
  );
  return { heads: rows.filter((row) => row.id !== null), total: rows[0]?.total ?? 0 };
}
