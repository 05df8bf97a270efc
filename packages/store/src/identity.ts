/**
 * Detects that the database is a copy, or has been restored to an earlier time. The `installation` row records which
 * cluster, database and timeline the data was last seen on, and is copied along with the data. A restore or a failover
 * breaks every connection, so each new connection compares that row with where it is now.
 */
import pg from 'pg';
import { startQuarantine, valueOfStart, WRITTEN_BY } from './stores/quarantine-store.ts';

/** A part is null where Postgres does not tell it, as on some managed services. */
interface Identity {
  readonly cluster: string | null;
  readonly database: string;
  readonly timeline: string | null;
}

interface Recorded {
  readonly identity: string | null;
  readonly isRewritten: boolean;
  readonly version: string;
  readonly database: string;
  readonly isStandby: boolean;
}

const READ = `
  SELECT identity, xmin::text <> written_by AS "isRewritten", xmin::text AS version, pg_is_in_recovery() AS "isStandby",
    (SELECT oid::text FROM pg_database WHERE datname = current_database()) AS database
  FROM installation`;
const CLUSTER = 'SELECT system_identifier::text AS part FROM pg_control_system()';
// Read the timeline from the name of the current WAL file, which changes at once on a promotion. The control file's
// changes only at the next checkpoint.
const TIMELINE = 'SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8) AS part';
const RECORD = `UPDATE installation SET identity = $1, ${WRITTEN_BY} WHERE xmin::text = $2`;
const RECORD_AND_QUARANTINE = startQuarantine('$1', 'xmin::text = $2', '$3', '$4');

/**
 * The SQLSTATEs with which a server declines these queries: no privilege, not supported, no such function, and not
 * possible with its settings.
 */
const NOT_TOLD = ['42501', '0A000', '42883', '55000'];

/** Records where the data is, and starts a quarantine if that has changed. Any number of processes may do so at once. */
export async function checkIdentity(client: pg.ClientBase, losslessFailover: boolean): Promise<void> {
  for (;;) {
    const [recorded] = (await client.query<Recorded>(READ)).rows;
    if (!recorded) throw new Error('the table "installation" has lost its row');
    // Refuse a standby. The connection would survive its promotion, so the failover would never be detected.
    if (recorded.isStandby) throw new Error('it is a standby, and Belay needs the primary');
    const { database, version } = recorded;
    const now: Identity = { cluster: await ask(client, CLUSTER), database, timeline: await ask(client, TIMELINE) };
    const identity = JSON.stringify(now);
    if (identity === recorded.identity && !recorded.isRewritten) return;

    const reason = whatHappened(recorded, now, losslessFailover);
    const { rowCount } = await (reason === undefined
      ? client.query(RECORD, [identity, version])
      : client.query(RECORD_AND_QUARANTINE, [identity, version, reason, valueOfStart(reason)]));
    if (rowCount === 1) return;
  }
}

function whatHappened(
  { identity, isRewritten }: Recorded,
  now: Identity,
  losslessFailover: boolean,
): string | undefined {
  if (identity === null) return undefined;
  const before: Identity = JSON.parse(identity);
  const hasChanged = (part: keyof Identity) =>
    before[part] !== null && now[part] !== null && before[part] !== now[part];
  if (hasChanged('cluster')) return 'The data is in another Postgres cluster than it was.';
  if (hasChanged('database')) return 'The data is in another database than it was.';
  if (isRewritten) return 'The data has been loaded from a dump.';
  if (hasChanged('timeline') && !losslessFailover)
    return 'Postgres is on a new timeline, as after a failover or a recovery to a point in time.';
  return undefined;
}

async function ask(client: pg.ClientBase, query: string): Promise<string | null> {
  try {
    return (await client.query<{ part: string }>(query)).rows[0]?.part ?? null;
  } catch (error) {
    if (error instanceof pg.DatabaseError && NOT_TOLD.includes(error.code ?? '')) return null;
    throw error;
  }
}
