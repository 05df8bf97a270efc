import { join } from 'node:path';
import { startPostgres } from '@belay/testkit';
import { PEERS, startApp, startRestateServer, versionOf } from '../compare/others.ts';
import { HttpApi } from '../http-api.ts';
import type { Engine } from './order.ts';
import type { PeerSetup } from './payments-client.ts';

/** DBOS is a library, so its application is killed. At its next launch it recovers the workflows that were pending. */
export async function startDbos(setup: PeerSetup): Promise<Engine> {
  const postgres = await startPostgres();
  const env = { DATABASE_URL: postgres.url, PAYMENTS: JSON.stringify(setup) };
  const start = () => startApp([process.execPath, '--no-deprecation', join(PEERS, 'dbos-payments.ts')], env);
  let app = await start();
  let api = new HttpApi(app.url);
  return {
    name: `DBOS ${versionOf('@dbos-inc/dbos-sdk')}`,
    launch: (order) => api.send('POST', `/${order}`),
    async crash() {
      await app.kill();
      await api.close();
      app = await start();
      api = new HttpApi(app.url);
    },
    receipts: async (order) => (await api.send<{ receipts?: number[] }>('GET', `/${order}`)).receipts,
    async [Symbol.asyncDispose]() {
      await api.close();
      await app.stop();
      await postgres.stop();
    },
  };
}

/** Restate's server makes no calls, so it lives on. The service is killed, and comes back at the same address. */
export async function startRestate(setup: PeerSetup): Promise<Engine> {
  const { app: server, ingress, register } = await startRestateServer();
  const beside = ['nsenter', `--target=${server.pid}`, '--user', '--net', '--preserve-credentials'];
  const env = { RESTATE_LOGGING: 'ERROR', PAYMENTS: JSON.stringify(setup) };
  const start = () => startApp([...beside, process.execPath, join(PEERS, 'restate-payments.ts')], env);
  let service = await start();
  await register(service.url);
  return {
    name: `Restate ${versionOf('@restatedev/restate-server')}`,
    launch: (order) => ingress.send('POST', `/orders/${order}/run/send`, {}),
    async crash() {
      await service.kill();
      service = await start();
    },
    // It answers with an error until the workflow has completed.
    receipts: (order) =>
      ingress.send<number[]>('GET', `/restate/workflow/orders/${order}/output`).catch(() => undefined),
    async [Symbol.asyncDispose]() {
      await ingress.close();
      await server.stop();
      await service.stop();
    },
  };
}
