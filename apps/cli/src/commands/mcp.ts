import { BelayError, messageOf } from '@belay/workflow-model';
import { type Command, InvalidArgumentError } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { printConfig } from '../mcp/print-config.ts';
import { stopSignal } from '../stack/stop-signal.ts';
import { tell } from '../terminal/output.ts';
import { define } from './definition.ts';

interface McpOptions {
  readonly dir?: string;
  readonly wait?: number;
  readonly toolset?: string;
  readonly printConfig?: boolean;
}

export function addMcp(program: Command): void {
  define(
    program,
    'mcp',
    'Serve MCP on standard input and output. Without BELAY_API_KEY the assistant can read and run, but not approve.',
    'belay mcp --print-config',
    'belay mcp --dir /srv/refunds',
  )
    .option('--print-config', "print the lines for an assistant's settings, and stop")
    .option('--toolset <name>', 'serve the tools of this toolset in belay.yaml, in place of the workflows')
    .option('--dir <folder>', 'work as if started in this folder, since an assistant starts it anywhere')
    .option('--wait <seconds>', 'answer with the case id when a run takes longer (default: 45)', seconds)
    .action(mcp);
}

async function mcp({ dir, wait, toolset, printConfig: onlyPrints }: McpOptions, command: Command): Promise<void> {
  if (dir !== undefined) enter(dir);
  if (onlyPrints) return printConfig(settingsOf(command), wait, toolset);
  const stopping = stopSignal();
  const [{ Upstream }, { bridge }] = await Promise.all([import('../mcp/upstream.ts'), import('../mcp/bridge.ts')]);
  using output = reserveOutput();
  await using upstream = new Upstream((needs) => settingsOf(command, needs), wait, toolset);
  await upstream.reach();
  if (process.stdin.isTTY) tell('This speaks MCP to an assistant. To set one up, see belay mcp --print-config.');
  await bridge(upstream, output.write, stopping);
}

/**
 * Redirects standard output to standard error, and gives the only way to write to the real one. A `console.log` in a
 * library would otherwise corrupt the MCP stream.
 */
function reserveOutput(): Disposable & { readonly write: (line: string) => void } {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  stdout.write = stderr.write.bind(stderr);
  return {
    write,
    [Symbol.dispose]() {
      stdout.write = write;
    },
  };
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch (error) {
    throw new BelayError('bad_settings', `Cannot work in ${folder} (--dir): ${messageOf(error)}`);
  }
}

function seconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 3600) return Number(text);
  throw new InvalidArgumentError('It must be a number from 0 to 3600.');
}
