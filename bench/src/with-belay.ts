import { ADMIN_KEY, createLedger, Project, type Server, startPostgres } from '@belay/testkit';
import pg from 'pg';
import { HttpApi } from './http-api.ts';

export interface Bench {
  readonly api: HttpApi;
  readonly server: Server;
  /** The first column of the first row. */
  readonly count: (sql: string) => Promise<number>;
}

/** A new `belay up` on a new Postgres, with the ledger as the server `tools`. */
export async function withBelay<Result>(measure: (bench: Bench) => Promise<Result>): Promise<Result> {
  const [postgres, ledger] = [await startPostgres(), createLedger()];
  const project = await Project.create(
    { mcp_servers: { tools: ledger.stdio } },
    { DATABASE_URL: postgres.url, BELAY_ADMIN_KEY: ADMIN_KEY },
  );
  const server = await project.serve('up');
  const [api, database] = [new HttpApi(server.url), new pg.Client(postgres.url)];
  try {
    await database.connect();
    const count = async (text: string) =>
      Number((await database.query<[string]>({ text, rowMode: 'array' })).rows[0]?.[0]);
    return await measure({ api, server, count });
  } finally {
    await Promise.all([api.close(), database.end(), project.dispose()]);
    await Promise.all([ledger.dispose(), postgres.stop()]);
  }
}
