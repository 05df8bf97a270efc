import { constants } from 'node:os';
import { tell } from '../terminal/output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at the first request to stop. A second Ctrl-C does not wait for the drain. */
export function stopRequested(): Promise<NodeJS.Signals> {
  const { promise, resolve } = Promise.withResolvers<NodeJS.Signals>();
  let asked = false;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (asked && signal === 'SIGINT') {
        tell('Stopped at once. Runs go on from their last commit at the next start.');
        process.exit(128 + constants.signals[signal]);
      }
      asked = true;
      resolve(signal);
    });
  }
  return promise;
}
