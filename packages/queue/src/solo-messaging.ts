import type { Logger, Wake } from '@belay/runtime';
import { LocalBus } from './local-bus.ts';
import type { Messaging } from './messaging.ts';

/** For a command that drives only the runs that it starts or answers itself: its wakes never leave the process. */
export function soloMessaging(logger: Logger): Messaging {
  let take: ((wake: Wake) => Promise<void>) | undefined;
  const pools = new Map<string, (server: string) => void>();
  return {
    bus: new LocalBus(logger),
    queue: {
      async add(wakes) {
        for (const wake of wakes) void take?.(wake);
      },
      addCall: async (pool, _id, server) => pools.get(pool)?.(server),
      consumeCalls(pool, look) {
        pools.set(pool, look);
        return async () => void pools.delete(pool);
      },
      backlogMs: async () => 0,
      consume(consumer) {
        take = consumer;
        return async () => {
          take = undefined;
        };
      },
    },
    close: async () => undefined,
  };
}
