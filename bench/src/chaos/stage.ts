import { createLedger, startModelMock, startRedis } from '@belay/testkit';
import { openRig } from '../rig.ts';
import { Cluster, type Role } from './cluster.ts';
import { Proxies } from './proxy.ts';
import { CHILDREN, clerk, KINDS, serversOf } from './workflows.ts';

export type Stage = Awaited<ReturnType<typeof openStage>>;

/** A cluster with default settings, on servers of its own. Only the model is a stand-in. */
export async function openStage(roles: readonly Role[], isReconciled = false) {
  const ledger = createLedger();
  const [redis, model] = await Promise.all([startRedis(), startModelMock(clerk)]);
  const rig = await openRig(
    { workflows: ['workflows'], mcp_servers: serversOf(ledger.stdio, isReconciled), models: model.settings },
    { redis },
  );
  const { project, postgres } = rig;
  const proxies = new Proxies();
  const close = async () => {
    await rig.close();
    proxies.close();
    cluster.close();
    await Promise.all([ledger.dispose(), model.close()]);
  };
  const cluster = new Cluster(project, ledger, proxies, { postgres, redis });
  try {
    const kinds = Object.entries(KINDS).map(([id, { document }]) => [id, document] as const);
    for (const [id, document] of [...kinds, ...Object.entries(CHILDREN)])
      await project.write(`workflows/${id}.json`, { id, name: id, ...document });
    await Promise.all(roles.map((role) => cluster.add(role)));
  } catch (error) {
    await close();
    throw error;
  }
  return { cluster, postgres, redis, ledger, proxies, close };
}
