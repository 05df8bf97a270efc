import type { Command } from 'commander';

/** Adds a subcommand whose help ends with examples. */
export function define(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((example) => `  ${example}`).join('\n');
  return parent
    .command(usage)
    .description(description)
    .addHelpText('after', `\nExample${examples.length > 1 ? 's' : ''}:\n${lines}`);
}

export interface JsonOption {
  readonly json?: boolean;
}

/** As `define`, with `--json`, for a command that shows a reply of the API. */
export function defineQuery(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return define(parent, usage, description, ...examples).option('--json', 'print the reply as JSON');
}
