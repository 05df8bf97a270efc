import { ADMIN_KEY, createLedger, Project, startModelMock, startPostgres, startRedis } from '@belay/testkit';
import { Cluster, type Role } from './cluster.ts';
import { CHILD, clerk, KINDS, SERVERS } from './workflows.ts';

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** A cluster with default settings, on servers of its own. Only the model is a stand-in. */
export async function openStage(roles: readonly Role[]) {
  const ledger = createLedger();
  const [postgres, redis, model] = await Promise.all([startPostgres(), startRedis(), startModelMock(clerk)]);
  const project = await Project.create(
    { workflows: ['workflows'], mcp_servers: SERVERS, models: model.settings },
    { DATABASE_URL: postgres.url, REDIS_URL: redis.url, BELAY_ADMIN_KEY: ADMIN_KEY },
  );
  const close = async () => {
    await project.dispose();
    await Promise.all([ledger.dispose(), model.close(), redis.stop(), postgres.stop()]);
  };
  const cluster = new Cluster(project, ledger);
  try {
    for (const [id, { document }] of Object.entries({ ...KINDS, child: { document: CHILD } }))
      await project.write(`workflows/${id}.json`, { id, name: id, ...document });
    await Promise.all(roles.map((role) => cluster.add(role)));
  } catch (error) {
    await close();
    throw error;
  }
  return { cluster, postgres, redis, ledger, close };
}
