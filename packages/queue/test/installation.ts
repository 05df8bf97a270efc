import { randomUUID } from 'node:crypto';
import type { Wake } from '@belay/runtime';
import { createDatabase, sharedRedisUrl } from '@belay/testkit';
import { Logger } from '@nestjs/common';
import { expect, onTestFinished, vi } from 'vitest';
import { openPools } from '../../store/test/support/pools.ts';
import { type Messaging, openMessaging } from '../src/index.ts';

export const BACKENDS = ['Redis', 'Postgres'] as const;
export type Backend = (typeof BACKENDS)[number];

// Nest's transport logs every attempt to connect.
Logger.overrideLogger(false);

const ignore = () => undefined;
const logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** A new installation, on the shared servers unless given another. Each call of the result is one of its processes. */
export async function install(backend: Backend, serverUrl?: string) {
  const installationId = randomUUID();
  const url = backend === 'Redis' ? (serverUrl ?? sharedRedisUrl()) : (await createDatabase(serverUrl)).url;
  return async (reach = async (direct) => direct) => {
    const address = await reach(url);
    const connections = openPools(backend === 'Redis' ? 'postgres://unused' : address);
    onTestFinished(() => connections.close());
    const redisUrl = backend === 'Redis' ? address : undefined;
    const messaging = await openMessaging({ database: connections, redisUrl, installationId, logger });
    onTestFinished(() => messaging.close());
    return messaging;
  };
}

export function consume({ queue }: Messaging, take = () => Promise.resolve()) {
  const taken: Wake[] = [];
  const stop = queue.consume((wake) => {
    taken.push(wake);
    return take();
  });
  onTestFinished(stop);
  return { taken, stop };
}

export function newWake(): Wake {
  return { runId: randomUUID(), namespace: 'default', generation: 0 };
}

/** Tries until `attempt` does not throw. The long wait is for a loaded machine, and no test relies on it. */
export function eventually(attempt: () => unknown) {
  return vi.waitFor(attempt, { interval: 20, timeout: 30_000 });
}

/** The wake is sent until it arrives, as the scheduler would. */
export async function expectDelivery({ queue }: Messaging, taken: unknown[]) {
  const wake = newWake();
  await eventually(async () => {
    await queue.add([wake]);
    expect(taken).toContainEqual(wake);
  });
}
