import { createLedger, type Server } from '@belay/testkit';
import pg from 'pg';
import { HttpApi } from './http-api.ts';
import { openRig } from './rig.ts';

export interface Bench {
  readonly api: HttpApi;
  readonly server: Server;
  /** The first column of the first row. */
  readonly count: (sql: string) => Promise<number>;
}

/** A new `belay up` on a new Postgres, with the ledger as the server `tools`. */
export async function withBelay<Result>(measure: (bench: Bench) => Promise<Result>, settings = {}): Promise<Result> {
  const ledger = createLedger();
  const { project, postgres, close } = await openRig({ ...settings, mcp_servers: { tools: ledger.stdio } });
  const server = await project.serve('up');
  const [api, database] = [new HttpApi(server.url), new pg.Client(postgres.url)];
  try {
    await database.connect();
    const count = async (text: string) =>
      Number((await database.query<[string]>({ text, rowMode: 'array' })).rows[0]?.[0]);
    return await measure({ api, server, count });
  } finally {
    await Promise.all([api.close(), database.end()]);
    await close();
    await ledger.dispose();
  }
}
