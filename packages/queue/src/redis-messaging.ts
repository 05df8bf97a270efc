import { isNetworkFault, type Logger, within } from '@belay/runtime';
import { BelayError, messageOf } from '@belay/workflow-model';
import { type ConnectionOptions, createRedisBackend } from 'bullmq';
import { Redis } from 'ioredis';
import { openWakeQueue } from './bull-wake-queue.ts';
import { type Messaging, SERVER_TIMEOUT_MS, START_TIMEOUT_MS } from './messaging.ts';
import { RedisBus } from './redis-bus.ts';
import { placeOf, type RedisAddress, readRedisUrl } from './redis-url.ts';

/**
 * A connection on which a command has had no answer for this long is dropped and opened again. Every connection is
 * used at least each second or two: a consumer waits only that long for a job, and the bus sends pings.
 */
const TIMEOUTS = { socketTimeout: 2000, connectTimeout: SERVER_TIMEOUT_MS, sentinelCommandTimeout: 1000 };
/** After a failover the old primary is a replica, and only a new connection finds the new one. */
const reconnectOnError = (error: Error) => error.message.includes('READONLY');
const RECONNECT_MS = 250;

/** A refusal, in Belay's own words. */
class Refusal extends Error {}

/** What Redis answers while it is starting, busy, full or without its primary. Its other refusals do not pass. */
const PASSING_REPLY = /^(LOADING|BUSY|MASTERDOWN|TRYAGAIN|ERR max number of clients)/;

/** Rejects with `redis_unavailable` if waiting may help, and otherwise with `bad_settings`. */
export async function openRedisMessaging(url: string, installationId: string, logger: Logger): Promise<Messaging> {
  const connection = { ...readRedisUrl(url), ...TIMEOUTS, reconnectOnError };
  await reach(connection);
  const prefix = `belay-${installationId}`;
  const bus = new RedisBus(connection, prefix, logger);
  const retryStrategy = () => RECONNECT_MS;
  // While Redis is down, wakes fail at once and are not buffered: the scheduler's sweep finds their runs later. BullMQ
  // would close this client with QUIT, which could not be sent either and would leave it reconnecting for ever, so
  // Belay creates and closes the client itself.
  const producer = new Redis({ ...connection, retryStrategy, enableOfflineQueue: false });
  producer.on('error', () => undefined);
  const consumer = () => ({ ...connection, retryStrategy, maxRetriesPerRequest: null });
  try {
    await within(START_TIMEOUT_MS, bus.connect(), 'it');
    const backend = { factory: createRedisBackend, prefix, producer, consumer, waitSeconds: 1 };
    const queue = await openWakeQueue<ConnectionOptions>(backend, logger);
    return {
      queue,
      bus,
      async close() {
        await Promise.all([queue.close(), bus.close()]);
        producer.disconnect();
      },
    };
  } catch (error) {
    producer.disconnect();
    await bus.close();
    throw unusable(connection, error);
  }
}

/** Connects once, so that a wrong address is one clear error at start. */
async function reach(address: RedisAddress): Promise<void> {
  const probe = new Redis({
    ...address,
    lazyConnect: true,
    retryStrategy: () => null,
    sentinelRetryStrategy: () => null,
  });
  let fault: unknown;
  probe.on('error', (error) => (fault ??= error));
  probe.on('sentinelError', ({ message }: Error) => {
    if (message.includes('No such master')) fault ??= new Refusal('they watch no primary of that name');
    if (/NOAUTH|WRONGPASS/.test(message)) fault ??= new Refusal('their sentinel_password is missing or wrong');
  });
  try {
    await within(START_TIMEOUT_MS, examine(probe, address), 'it');
  } catch (error) {
    throw unusable(address, fault ?? error);
  } finally {
    probe.disconnect();
  }
}

async function examine(probe: Redis, { db = 0 }: RedisAddress): Promise<void> {
  await probe.connect();
  if ((await probe.info('server')).includes('redis_mode:sentinel'))
    throw new Refusal('it is a sentinel, whose address has the form redis+sentinel://HOST:PORT/NAME');
  // If the database does not exist, ioredis would go on with the first.
  if (db !== 0) await probe.select(db);
}

function unusable(address: RedisAddress, cause: unknown): BelayError {
  const reason = messageOf(cause)
    .replace(/^NOAUTH .*/, 'NOAUTH: it wants a password, and none is given')
    .replace(' and retry is disabled', '')
    .replace(/\.$/, '');
  const isRefusal =
    cause instanceof Error &&
    (cause.name === 'ReplyError' ||
      'code' in cause ||
      cause instanceof Refusal ||
      /version|WRONGPASS|NOAUTH/.test(reason));
  const mayPass = !isRefusal || isNetworkFault(cause) || PASSING_REPLY.test(reason);
  const message = `Cannot use Redis ${placeOf(address)}: ${reason}. Check REDIS_URL${mayPass ? ', and that Redis is running' : ''}.`;
  return new BelayError(mayPass ? 'redis_unavailable' : 'bad_settings', message, { cause });
}
