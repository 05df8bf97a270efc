import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { EXIT } from '../exit-codes.ts';
import { printChanges } from '../lock/print-changes.ts';
import { updateLock } from '../lock/update-lock.ts';
import { print, printDiagnostics, printJson } from '../terminal/output.ts';
import { define } from './definition.ts';

interface Options {
  check?: boolean;
  json?: boolean;
}

export function addLock(program: Command): void {
  define(
    program,
    'lock [paths...]',
    'Write the tools that the workflows use to belay.lock. Paths add to "workflows" in belay.yaml, and are remembered.',
    'belay lock',
    'belay lock --check',
  )
    .option('--check', 'write nothing, and say what has changed on the servers and what that breaks')
    .option('--json', 'print {ok, written, changes, errors, warnings}')
    .action(lock);
}

async function lock(paths: string[], { check = false, json }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command, { startsServers: true });
  const { code, summary, found, changes = [], written = false } = await updateLock(paths, check, settings);
  process.exitCode = code;
  if (json) {
    const [errors, warnings] = [found.flatMap((file) => file.errors), found.flatMap((file) => file.warnings)];
    return printJson({ ok: code === EXIT.ok, written, changes, errors, warnings });
  }
  for (const file of found) printDiagnostics(file, file.source);
  printChanges(changes);
  print(summary);
}
