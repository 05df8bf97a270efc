import { BelayError } from '@belay/workflow-model';
import { EXIT } from '../exit-codes.ts';
import { tell } from '../terminal/output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const stop = new AbortController();
const requested = Promise.withResolvers<NodeJS.Signals>();
const lastActs = new Set<() => Promise<void>>();
let listening = false;
let forced = false;

/** Fires at the first request to stop. From the first call on, a signal no longer ends the process by itself. */
export function stopSignal(): AbortSignal {
  if (!listening) for (const signal of SIGNALS) process.on(signal, () => receive(signal));
  listening = true;
  return stop.signal;
}

export function stopRequested(): Promise<NodeJS.Signals> {
  stopSignal();
  return requested.promise;
}

/**
 * Throws if a stop was requested. Call it after anything slow and before making a change, so that nothing is changed
 * after Ctrl-C.
 */
export function refuseIfStopping(): void {
  if (stop.signal.aborted) throw new BelayError('interrupted', 'Interrupted, so nothing more was done.');
}

/**
 * Registers clean-up that even a second Ctrl-C waits for, so it must be brief. Returns the function that unregisters
 * it.
 */
export function beforeForcedExit(act: () => Promise<void>): () => void {
  lastActs.add(act);
  return () => void lastActs.delete(act);
}

function receive(signal: NodeJS.Signals): void {
  if (stop.signal.aborted && signal === 'SIGINT' && !forced) void leaveAtOnce();
  stop.abort();
  requested.resolve(signal);
}

async function leaveAtOnce(): Promise<void> {
  forced = true;
  tell('Stopped at once. Runs go on from their last commit at the next start.');
  await Promise.allSettled([...lastActs].map((act) => act()));
  process.exit(EXIT.interrupted);
}

/** True after a second Ctrl-C. Errors from then on are not reported. */
export function isForcedExit(): boolean {
  return forced;
}
