import type { Wake, WakeQueue } from '@belay/runtime';

/** For a process that holds every app: its worker takes a wake directly while it has room, and the queue takes the rest. */
export function ownWorkerFirst(queue: WakeQueue): WakeQueue {
  let offer: ((wake: Wake) => boolean) | undefined;
  return {
    ...queue,
    async add(wakes) {
      const left = wakes.filter((wake) => !offer?.(wake));
      if (left.length > 0) await queue.add(left);
    },
    consume(take, hasRoom) {
      const stop = queue.consume(take);
      offer = (wake) => {
        if (!hasRoom?.(wake)) return false;
        void take(wake);
        return true;
      };
      return () => {
        offer = undefined;
        return stop();
      };
    },
  };
}
