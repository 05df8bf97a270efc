import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { startWitness } from './witness.mjs';

/**
 * @typedef {object} Ending
 * @property {number | null} code
 * @property {NodeJS.Signals | null} signal What killed the child, if anything did.
 * @property {NodeJS.Signals} [interruption] What this process was sent meanwhile.
 */

/** @type {readonly NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** npm repeats to its script the Ctrl-C that the terminal has already sent it. Copies this close count as one. */
const ECHO_MS = 100;

/**
 * Runs a command in our place: on our terminal, receiving each of our signals exactly once, and never outliving us.
 * Once matters, because a second signal tells Belay to stop draining.
 * @param {string} command
 * @param {readonly string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 * @returns {Promise<Ending>}
 */
export async function supervise(command, args, options) {
  /** @type {NodeJS.Signals | undefined} */
  let interruption;
  /** @type {Set<NodeJS.Signals>} */
  const pending = new Set();

  /** @param {NodeJS.Signals} signal */
  function receive(signal) {
    interruption = signal;
    if (pending.size === 0) void relay();
    pending.add(signal);
  }

  async function relay() {
    await sleep(ECHO_MS);
    for (const signal of pending) {
      if (!(await witness?.saw(signal))) child.kill(signal);
      pending.delete(signal);
    }
  }

  for (const signal of SIGNALS) process.on(signal, receive);
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const witness = child.pid === undefined ? undefined : startWitness(child.pid);
  try {
    await once(child, 'exit');
    return { code: child.exitCode, signal: child.signalCode, interruption };
  } catch (error) {
    console.error(`Cannot run ${command}: ${error instanceof Error ? error.message : String(error)}`);
    return { code: 127, signal: null, interruption };
  } finally {
    witness?.dismiss();
    for (const signal of SIGNALS) process.off(signal, receive);
  }
}

/**
 * Ends this process the way the child ended, so that whoever started it cannot tell the difference.
 * @param {Ending} ending
 * @returns {never}
 */
export function endLike({ code, signal }) {
  if (signal === null) return process.exit(code ?? 1);
  process.kill(process.pid, signal);
  // Reached only for a signal that Node ignores, such as SIGPIPE.
  return process.exit(128 + constants.signals[signal]);
}
