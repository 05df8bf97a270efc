import type { Tool } from './job.ts';
import type { Workload } from './rounds.ts';

const chains = (title: string, tool: Tool, inFlight: number): Workload => ({
  title,
  shape: { kind: 'chain', tool, calls: 10 },
  inFlight,
});

export const fanOut = (calls: number): Workload => ({
  title: `A fan-out of ${calls.toLocaleString('en')} with a join`,
  shape: { kind: 'fan', tool: 'next', calls },
  inFlight: 1,
});

export const slowChains = (inFlight: number) =>
  chains(
    `Ten-call chains of calls that last 0 to 100 ms, ${inFlight.toLocaleString('en')} in flight`,
    'slow_next',
    inFlight,
  );

export const CHAINS = chains('Ten-call chains, 64 in flight', 'next', 64);
export const ONE_CHAIN = chains('One ten-call chain at a time', 'next', 1);
export const LONG_CALLS = chains('Ten-call chains of half-second calls, 1,100 in flight', 'long_next', 1100);
export const LARGE_RESULTS = chains('Ten-call chains with 100 kB results, 8 in flight', 'large_next', 8);
