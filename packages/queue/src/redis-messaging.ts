import { type Logger, within } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import { type ConnectionOptions, createRedisBackend } from 'bullmq';
import { Redis } from 'ioredis';
import { openWakeQueue } from './bull-wake-queue.ts';
import { type Messaging, SERVER_TIMEOUT_MS } from './messaging.ts';
import { type RedisAddress, RedisBus } from './redis-bus.ts';

export async function openRedisMessaging(url: string, installationId: string, logger: Logger): Promise<Messaging> {
  const connection = await reach(url);
  const prefix = `belay-${installationId}`;
  const bus = new RedisBus(connection, prefix, logger);
  await bus.connect();
  const retryStrategy = () => 500;
  // While Redis is down, wakes fail at once and are not buffered: the scheduler's sweep finds their runs later. BullMQ
  // would close this client with QUIT, which could not be sent either and would leave it reconnecting for ever, so
  // Belay creates and closes the client itself.
  const producer = new Redis({ ...connection, retryStrategy, enableOfflineQueue: false });
  producer.on('error', () => undefined);
  const queue = await openWakeQueue<ConnectionOptions>(
    {
      factory: createRedisBackend,
      prefix,
      producer,
      consumer: { ...connection, retryStrategy, maxRetriesPerRequest: null },
    },
    logger,
  );
  return {
    queue,
    bus,
    async close() {
      await Promise.all([queue.close(), bus.close()]);
      producer.disconnect();
    },
  };
}

/** Connects once, so that a wrong address is one clear error at start. Gives the address as options. */
async function reach(url: string): Promise<RedisAddress> {
  const probe = new Redis(url, { lazyConnect: true, retryStrategy: () => null });
  const { host, port, username, password, db, tls, family } = probe.options;
  let fault: unknown;
  probe.on('error', (error) => (fault ??= error));
  try {
    await within(
      SERVER_TIMEOUT_MS,
      probe.connect().then(() => probe.ping()),
      'it',
    );
    return { host, port, username, password, db, family, tls: tls ? {} : undefined };
  } catch (error) {
    const message = `Cannot use Redis at ${host}:${port}: ${messageOf(fault ?? error)}. Check REDIS_URL, and that Redis is running.`;
    throw new BelayError('redis_unavailable', message, { cause: error });
  } finally {
    probe.disconnect();
  }
}
