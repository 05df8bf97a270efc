import { parseArgs } from 'node:util';
import { setFlagsFromString } from 'node:v8';

const FLAG = '--max-semi-space-size';
/** In MB, for the commands that hold many small things for long: open streams, and runs in flight. */
const SEMI_SPACE = new Map(Object.entries({ agent: 16, worker: 32 }));

/**
 * On a large machine V8 lets the old generation grow to four times what is live, and the young one to 128 MB, which is
 * more than all that Belay holds. Only a flag at start limits the young one, so the process becomes one that has the
 * flag, under the same id. That is left out if the operator has chosen a size, or where it would lose a channel to its parent.
 */
export function limitHeap() {
  setFlagsFromString('--heap-growing-percent=100');
  // V8 would take the objects of calls in flight for long-lived ones, and allocate them where only a full collection frees them.
  setFlagsFromString('--no-allocation-site-pretenuring');
  const { execArgv, execPath, argv, env } = process;
  const size = SEMI_SPACE.get(commandName());
  const isChosen = [...execArgv, env.NODE_OPTIONS ?? ''].some((option) => option.replaceAll('_', '-').includes(FLAG));
  if (size === undefined || isChosen || process.channel || process.platform === 'win32') return;
  process.execve?.(execPath, [execPath, `${FLAG}=${size}`, ...execArgv, ...argv.slice(1)], env);
}

/** `--config` is the one option with a value that may come before the command. */
function commandName() {
  return parseArgs({ options: { config: { type: 'string' } }, strict: false }).positionals[0] ?? '';
}
