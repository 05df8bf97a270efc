import { loadSettings, type Settings } from '@belay/platform/settings';
import { POOL_NAME } from '@belay/runtime';
import { type Command, InvalidArgumentError, Option } from 'commander';

/** Adds a subcommand whose help ends with examples. */
export function define(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ${example}`).join('\n');
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', `\nExample${examples.length > 1 ? 's' : ''}:\n${lines}`);
}

/** A command that starts no MCP server leaves `expand` off, and so needs none of the servers' variables. */
export function settingsOf(command: Command, expand = true): Settings {
  const { config, pool: pools } = command.optsWithGlobals<{ config?: string; pool?: string[] }>();
  return loadSettings({ ...process.env, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG }, process.cwd(), {
    expand,
    pools,
    sendsNotices: ['up', 'scheduler'].includes(command.name()),
  });
}

export interface JsonOption {
  readonly json?: boolean;
}

/** The same, for a command that shows a reply of the API and so takes `--json`. */
export function defineQuery(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return define(parent, usage, description, ...examples).option('--json', 'print the reply as JSON');
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

/** For an option that may be repeated, or given as a list parted by commas. */
export function listOf<Word extends string>(choices: readonly Word[]): (text: string, earlier?: Word[]) => Word[] {
  return (text, earlier = []) => [
    ...earlier,
    ...text.split(',').map((given) => {
      const word = choices.find((choice) => choice === given.trim().toLowerCase());
      if (word === undefined) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
      return word;
    }),
  ];
}

/** It may be given more than once, and adds to `always`. */
export function poolOption(description: string, always: readonly string[]): Option {
  return new Option('--pool <name>', description).argParser((name, before: readonly string[] | undefined) => {
    if (!POOL_NAME.test(name)) throw new InvalidArgumentError('A pool is named with letters, digits, - and _.');
    return [...(before ?? always), name];
  });
}
