import { randomBytes } from 'node:crypto';
import { createClient } from '@belay/client';
import { gateway } from '@belay/gateway';
import { lookupWorker, worker } from '@belay/mcp-worker';
import { OwnRunSweeper, ownRunScheduler } from '@belay/scheduler';
import type { Settings } from '@belay/settings';
import { Home } from '../stack/home.ts';
import { startStack } from '../stack/start-stack.ts';
import type { Connection } from './connection.ts';

const WORKERS = { calls: [worker], lookups: [lookupWorker], none: [] };

/** Starts a private stack on a loopback port, which is not announced. It drives only the command's own runs. */
export async function connectEmbedded(given: Settings, work: keyof typeof WORKERS): Promise<Connection> {
  const adminKey =
    given.adminKey ?? (given.databaseUrl ? randomBytes(24).toString('hex') : new Home(given.home).ensureKey());
  const settings: Settings = { ...given, adminKey, logLevel: given.logLevel === 'info' ? 'error' : given.logLevel };
  const stack = await startStack({
    settings,
    apps: [gateway(), ownRunScheduler, ...WORKERS[work]],
    address: { host: '127.0.0.1', port: 0 },
    solo: true,
  });
  const apiKey = settings.apiKey ?? adminKey;
  return {
    client: createClient({ url: stack.url ?? '', apiKey }),
    isEmbedded: true,
    isOperator: apiKey === adminKey,
    keepMoving: (run) => stack.get(OwnRunSweeper).add(run.root_id ?? run.id),
    [Symbol.asyncDispose]: () => stack.stop(),
  };
}
