import { spawn } from 'node:child_process';

const SCRIPT = 'while read -r line; do echo; done; kill -KILL "$0"';

/**
 * A shell that idles in our process group, and does two things that Node cannot.
 *
 * A signal does not say whether it went to us alone or, like a terminal's Ctrl-C, to the whole group and so to the
 * child already. One sent to the group ends the witness too, which tells them apart.
 *
 * And if we are killed outright, its input closes and it kills the child.
 * @param {number} childPid
 */
export function startWitness(childPid) {
  let dismissed = false;
  /** @type {Set<NodeJS.Signals | null>} */
  const seen = new Set();
  let answer = () => {};
  let shell = start();

  function start() {
    const started = spawn('/bin/sh', ['-c', SCRIPT, String(childPid)], { stdio: ['pipe', 'pipe', 'ignore'] });
    // Without a shell every signal is passed on, and writing to one that has just ended is answered by its exit.
    started.on('error', () => {});
    started.stdin.on('error', () => {});
    started.stdout.on('data', () => answer());
    started.on('exit', (_code, signal) => {
      if (dismissed) return;
      seen.add(signal);
      shell = start();
      answer();
    });
    return started;
  }

  return {
    /**
     * Whether the group got this signal since that was last asked. A shell with a fatal signal pending cannot reply.
     * @param {NodeJS.Signals} signal
     */
    async saw(signal) {
      if (shell.pid !== undefined) {
        await new Promise((resolve) => {
          answer = () => resolve(undefined);
          shell.stdin.write('\n');
        });
      }
      return seen.delete(signal);
    },
    dismiss() {
      dismissed = true;
      shell.kill('SIGKILL');
    },
  };
}
