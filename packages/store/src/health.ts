import { isOutage } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Connections } from './connections.ts';
import type { Database } from './database.ts';

/** Writes nothing, but fails where a write would: after a failover, a standby still answers reads. */
const PING = { name: 'ping', text: 'UPDATE installation SET id = id WHERE false' };

/** Needs new blocks on the disk, and gives them back as it ends. */
const CLAIM_SPACE = {
  name: 'claim-space',
  text: 'CREATE TEMPORARY TABLE space ON COMMIT DROP AS SELECT generate_series(1, 50000)',
};

/** Workers try a failed commit again every second, so a disk that is still full for them shows within this time. */
const QUIET_MS = 3000;

/**
 * Rejects unless Postgres takes writes. A full disk fails only the statements that need a new block, so it counts as
 * full from the first such failure until those have stopped and a table can grow again.
 */
export async function checkHealth(connections: Connections, database: Database): Promise<void> {
  await database.query(PING, []);
  const failedAt = connections.diskFullAt;
  if (failedAt === undefined) return;
  if (performance.now() - failedAt > QUIET_MS) {
    await database.query(CLAIM_SPACE, []).catch((error: unknown) => {
      // A role that may not make temporary tables has only the failures to go by.
      if (isOutage(error) && connections.diskFullAt === failedAt) throw error;
    });
    if (connections.diskFullAt === failedAt) connections.diskFullAt = undefined;
  }
  if (connections.diskFullAt !== undefined) throw new BelayError('disk_full', "The database's disk is full.");
}
