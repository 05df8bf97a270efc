// A process whose only work is its queue, so that anything left open after the close keeps it from exiting.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { Logger } from '@nestjs/common';
import { openPools } from '../../store/test/support/pools.ts';
import { openMessaging } from '../src/index.ts';

const [backend, url] = process.argv.slice(2);
const ignore = () => undefined;
Logger.overrideLogger(false);
const connections = openPools(url!);
const messaging = await openMessaging({
  database: connections,
  redisUrl: backend === 'Redis' ? url : undefined,
  installationId: randomUUID(),
  logger: { debug: ignore, info: ignore, warn: ignore, error: ignore },
});
const { queue } = messaging;
const wake = { runId: randomUUID(), namespace: 'default', generation: 0 };
const stop = queue.consume(async () => void process.send?.('up'));
await queue.add([wake]);

await once(process, 'message');
const outcomes = await Promise.allSettled([queue.add([{ ...wake, generation: 1 }]), queue.backlogMs()]);
await stop();
await messaging.close();
await connections.close();
process.send?.(outcomes.map(({ status }) => status));
