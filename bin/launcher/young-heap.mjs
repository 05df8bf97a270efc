const FLAG = '--max-semi-space-size';
/** In MB, and what Node 22 chooses by itself. */
const SEMI_SPACE = 16;

/**
 * Whatever a process holds on to makes V8 enlarge its young generation, in Node 24 up to 128 MB. For an agent that is
 * more than its open streams take. Only a flag at start sets the limit, so the process becomes one that has the flag,
 * under the same id. It stays as it is if the operator has chosen a size, or where it would lose a channel to its parent.
 */
export function limitYoungHeap() {
  const { execArgv, execPath, argv, env } = process;
  const isChosen = [...execArgv, env.NODE_OPTIONS ?? ''].some((option) => option.replaceAll('_', '-').includes(FLAG));
  if (isChosen || process.channel || process.platform === 'win32') return;
  process.execve?.(execPath, [execPath, `${FLAG}=${SEMI_SPACE}`, ...execArgv, ...argv.slice(1)], env);
}
