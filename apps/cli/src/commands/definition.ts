import { loadSettings, type Settings } from '@belay/platform/settings';
import type { Command } from 'commander';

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
  const { config } = command.optsWithGlobals<{ config?: string }>();
  return loadSettings({ ...process.env, BELAY_CONFIG: config ?? process.env.BELAY_CONFIG }, process.cwd(), { expand });
}
