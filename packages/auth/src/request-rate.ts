import { BelayError } from '@belay/workflow-model';
import { RateLimiterMemory } from 'rate-limiter-flexible';

/** Counts a request of one sender in this process, and refuses it past the rate. `who` starts the refusal's sentence. */
export function limitRequests(perSecond: number, who: string): (sender: string) => Promise<void> {
  const limiter = new RateLimiterMemory({ points: perSecond, duration: 1 });
  const message = `${who} has made more than ${perSecond} requests in a second (limits.requests_per_second).`;
  return async (sender) => {
    await limiter.consume(sender).catch(() => {
      throw new BelayError('rate_limited', message);
    });
  };
}
