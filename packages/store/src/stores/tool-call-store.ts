import { type RunStatus, SEMANTICS_VERSION } from '@belay/engine';
import { batched, type NewRun, type RunKey, SMALL_BYTES } from '@belay/runtime';
import type { Database } from '../database.ts';
import { WAKE_DUE } from '../sql/create-runs.ts';
import { readSized } from '../sql/read-sized.ts';
import { endedInDoubt } from '../sql/tool-calls.ts';

interface NewCall {
  readonly caller: string;
  readonly digest: string;
  readonly gated: boolean;
  readonly warning: string | null;
  /** The gateway process that asks. */
  readonly gateway: string;
  /** The gateways that are known to be alive, this one among them. Their callers still wait for their calls. */
  readonly living: readonly string[];
  /** Without a run, the call can only join an earlier one. */
  readonly run: NewRun | undefined;
}

/** An uncollected call with the same digest. */
export interface EarlierCall {
  readonly runId: string;
  /** Null if a repeat joins it in any case. Otherwise it does so only if that gateway is dead. */
  readonly gateway: string | null;
  /** It rises while that gateway lives. */
  readonly beats: number;
  readonly warning: string | null;
  /** Null if retention has deleted the run. */
  readonly status: RunStatus | null;
  readonly isRetry: boolean | null;
}

/** Payloads are JSON text. */
export interface CallResult {
  readonly status: RunStatus;
  readonly output: string | null;
  readonly error: string | null;
  /** The events of the journal entries that may hold a server's whole reply. */
  readonly events: readonly string[] | null;
  readonly bytes: number;
}

// A call's row and its run are made together, so a crash leaves both or neither, and a call costs no more commits than
// any run. Neither is made if there is an earlier call that this one may have to join. Racing gated calls cannot see each
// other, so a unique index picks one. The rest get no row back, and find the winner when they ask again.
const ADMIT = {
  name: 'admit-tool-calls',
  text: `
    WITH n AS (
      SELECT * FROM unnest($1::text[], $2::text[], $3::boolean[], $4::text[], $5::text[], $6::uuid[], $7::text[],
        $8::text[], $9::int[], $10::text[], $11::text[], $12::text[], $13::text[], $14::text[], $15::text[], $16::text[],
        $17::text[], $18::text[], $19::text[]) WITH ORDINALITY
        AS n(caller, digest, gated, gateway, living, id, namespace, workflow_id, revision, plan_hash, input, started_by,
          started_by_id, job, traceparent, labels, queue, callers, warning, place)
    ), uncollected AS MATERIALIZED (
      SELECT c.digest, c.run_id, c.beats, c.warning, r.status, r.is_retry,
        CASE WHEN r.status <> 'waiting' THEN c.gateway END AS gateway
      FROM tool_calls c
      LEFT JOIN LATERAL (SELECT status, retry_of IS NOT NULL AS is_retry FROM runs WHERE id = c.run_id OFFSET 0) r ON true
      WHERE c.digest = ANY($2::text[])
    ), earlier AS (
      SELECT n.place, u.* FROM n JOIN uncollected u USING (digest)
      WHERE u.gateway IS NULL OR strpos(n.living, u.gateway) = 0
    ), noted AS (
      INSERT INTO tool_calls (run_id, namespace, caller, digest, gateway, gated, warning)
      SELECT id, namespace, caller, digest, CASE WHEN NOT gated THEN gateway END, gated, warning FROM n
      WHERE id IS NOT NULL AND place NOT IN (SELECT place FROM earlier)
      ORDER BY digest, id
      ON CONFLICT DO NOTHING RETURNING run_id
    ), made AS (
      INSERT INTO runs (id, namespace, workflow_id, revision, plan_hash, input, started_by, started_by_id, job,
        traceparent, labels, queue, callers, call_digest, semantics, due_at)
      SELECT id, namespace, workflow_id, revision, plan_hash, input, started_by, started_by_id, job,
        traceparent, labels, queue, callers, digest, $20::int, ${WAKE_DUE}
      FROM n WHERE id IN (SELECT run_id FROM noted)
      ORDER BY id
      ON CONFLICT (id) DO NOTHING
    )
    SELECT place::int, run_id AS "runId", gateway, beats, warning, status, is_retry AS "isRetry" FROM earlier
    UNION ALL
    SELECT place::int, NULL, NULL, NULL, NULL, NULL, NULL FROM n WHERE id IN (SELECT run_id FROM noted)
    ORDER BY 2`,
};

// A run whose payloads are larger than `$3` comes without them.
const READ_RESULTS = {
  name: 'read-tool-results',
  text: `
    SELECT k.place::int, r.status, size.bytes, CASE WHEN size.bytes <= $3::float8 THEN r.output END AS output,
      CASE WHEN size.bytes <= $3 THEN r.error END AS error, CASE WHEN size.bytes <= $3 THEN j.events END AS events
    FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS k(id, namespace, place)
    JOIN runs r ON r.id = k.id AND r.namespace = k.namespace
    CROSS JOIN LATERAL (
      SELECT array_agg(events ORDER BY seq) AS events, sum(octet_length(events)) AS bytes FROM journal
      WHERE run_id = r.id AND r.revision IS NULL AND strpos(events, '"whole":{') > 0
    ) j
    CROSS JOIN LATERAL (
      SELECT (COALESCE(j.bytes, 0) + COALESCE(octet_length(r.output), 0) + COALESCE(octet_length(r.error), 0))::int AS bytes
    ) size
    WHERE r.id = ANY($1::uuid[])`,
};

const HOLD = { name: 'hold-tool-call', text: 'UPDATE tool_calls SET gateway = NULL WHERE run_id = $1' };
const RELEASE = {
  name: 'release-tool-call',
  text: `
    WITH outcome AS (SELECT ${endedInDoubt('$1::uuid')} AS unknown), changed AS (
      UPDATE tool_calls SET gateway = CASE WHEN NOT unknown THEN $2::text END, gated = false FROM outcome WHERE run_id = $1
    )
    SELECT FROM outcome WHERE NOT unknown`,
};
const BEAT = {
  name: 'beat-tool-calls',
  text: `
    UPDATE tool_calls SET beats = beats + 1
    WHERE run_id = ANY(ARRAY(
      SELECT run_id FROM tool_calls WHERE run_id = ANY($1::uuid[]) AND gateway = $2 FOR UPDATE SKIP LOCKED
    ))`,
};
const FIND = { name: 'find-tool-call', text: 'SELECT warning FROM tool_calls WHERE run_id = $1 AND digest = $2' };
const FORGET = { name: 'forget-tool-calls', text: 'DELETE FROM tool_calls WHERE run_id = ANY($1::uuid[])' };
const COUNT_HELD = {
  name: 'count-held-calls',
  text: `
    SELECT count(*)::int FROM tool_calls c
    WHERE caller = $1 AND gateway IS NULL AND (SELECT ended_at IS NULL FROM runs WHERE id = c.run_id)`,
};

/** The calls through toolsets and guides whose results have not been collected. Concurrent calls share their statements. */
export class ToolCallStore {
  readonly #database: Database;
  readonly #admit = batched((calls: NewCall[]) => this.#admitAll(calls));
  readonly #readSmall = batched((runs: RunKey[]) => this.#readAll(runs, SMALL_BYTES));
  readonly #forget = batched((runIds: string[]) => this.#database.query(FORGET, [runIds]), 1000);

  constructor(database: Database) {
    this.#database = database;
  }

  /** Creates the call's run, or else gives the earlier calls that stood in the way, oldest first. There may be none. */
  async admit(call: NewCall): Promise<'created' | readonly EarlierCall[]> {
    // Creating a run that has a queue locks that queue, and two batches might lock theirs in different orders.
    const [found] = call.run?.keys?.queue ? await this.#admitAll([call]) : [await this.#admit(call)];
    return found ?? [];
  }

  async result(run: RunKey): Promise<CallResult | null> {
    const found = await this.#readSmall(run);
    return readSized(async (mostBytes) => {
      if (!found || found.bytes <= SMALL_BYTES || mostBytes === SMALL_BYTES) return found;
      return (await this.#readAll([run], mostBytes))[0] ?? null;
    });
  }

  async hold(runId: string): Promise<void> {
    await this.#database.query(HOLD, [runId]);
  }

  /**
   * Makes a held call an ordinary one again, which a repeat joins only if that gateway is dead. A call whose run ended
   * with its outcome unknown stays held, and then this gives false.
   */
  async release(runId: string, gateway: string): Promise<boolean> {
    return (await this.#database.query(RELEASE, [runId, gateway])).length > 0;
  }

  async beat(runIds: readonly string[], gateway: string): Promise<void> {
    await this.#database.query(BEAT, [runIds, gateway]);
  }

  async find(runId: string, digest: string): Promise<Pick<EarlierCall, 'warning'> | undefined> {
    return (await this.#database.query<Pick<EarlierCall, 'warning'>>(FIND, [runId, digest]))[0];
  }

  async forget(runId: string): Promise<void> {
    await this.#forget(runId);
  }

  /** How many of the caller's held calls have not ended. */
  async countHeld(caller: string): Promise<number> {
    return (await this.#database.query<{ count: number }>(COUNT_HELD, [caller]))[0]?.count ?? 0;
  }

  async #admitAll(calls: readonly NewCall[]): Promise<('created' | EarlierCall[])[]> {
    const ofRuns = (read: (run: NewRun) => unknown) => calls.map(({ run }) => run && read(run));
    const fields = ['runId', 'namespace', 'workflowId', 'revision', 'planHash', 'input', 'startedBy'] as const;
    const rows = await this.#database.query<{ place: number } & (EarlierCall | { runId: null })>(ADMIT, [
      ...(['caller', 'digest', 'gated', 'gateway'] as const).map((field) => calls.map((call) => call[field])),
      calls.map(({ living }) => living.join()),
      ...[...fields, ...(['startedById', 'job', 'traceparent'] as const)].map((field) => ofRuns((run) => run[field])),
      ofRuns((run) => run.keys?.labels),
      ofRuns((run) => run.keys?.queue),
      ofRuns((run) => run.callers),
      calls.map(({ warning }) => warning),
      SEMANTICS_VERSION,
    ]);
    const byPlace = Map.groupBy(rows, ({ place }) => place);
    return calls.map((_, index) => {
      const own = byPlace.get(index + 1) ?? [];
      if (own[0]?.runId === null) return 'created';
      return own.flatMap((row) => (row.runId === null ? [] : [row]));
    });
  }

  async #readAll(runs: readonly RunKey[], mostBytes: number): Promise<(CallResult | null)[]> {
    const values = [runs.map((run) => run.runId), runs.map((run) => run.namespace), mostBytes];
    const rows = await this.#database.query<CallResult & { place: number }>(READ_RESULTS, values);
    const byPlace = new Map(rows.map((row) => [row.place, row]));
    return runs.map((_, index) => byPlace.get(index + 1) ?? null);
  }
}
