import { BelayError, isTestFileName } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { EXIT } from '../exit-codes.ts';
import { readUserFile, replaceFile } from '../files/user-files.ts';
import { count, print, printDiagnostics, printJson, printSource, tell } from '../terminal/output.ts';
import { define } from './definition.ts';

interface Options {
  write?: boolean;
  json?: boolean;
}

export function addUpgrade(program: Command): void {
  define(
    program,
    'upgrade <files...>',
    'Rewrite a workflow to the current schema, keeping its comments, and list each change.',
    'belay upgrade guide.yaml',
    'belay upgrade workflows/*.yaml --write',
  )
    .option('--write', 'replace the file, instead of printing the new text')
    .option('--json', 'print {source, changes, kept, errors, written}')
    .action(upgrade);
}

async function upgrade(files: string[], { write = false, json }: Options, command: Command): Promise<void> {
  if (files.length > 1 && (json || !write)) {
    throw new BelayError('bad_usage', 'Only one file can be printed. For several, add --write and leave out --json.');
  }
  if (write && files.includes('-')) throw new BelayError('bad_usage', '--write needs a file, not standard input.');
  const { encodeLike, upgradeWorkflow } = await import('@belay/workflow-model/upgrade');
  const limits = settingsOf(command).limits.document;
  for (const file of files) {
    if (files.length > 1 && isTestFileName(file)) {
      print(`${file}: left as it is, since it is a test file.`);
      continue;
    }
    const bytes = await readUserFile(file, limits.bytes);
    const result = upgradeWorkflow(bytes, { file, limits });
    const { source, changes, kept, errors } = result;
    const written = write && errors.length === 0 && changes.length > 0;
    if (written) await replaceFile(file, encodeLike(bytes, source));
    if (errors.length > 0) process.exitCode = EXIT.unusable;
    if (json) return printJson({ ...result, written });

    const say = write ? print : tell;
    for (const { line, column, path, message } of [...changes, ...kept]) {
      say(`${file}:${line}:${column}  ${path && `${path}: `}${message}`);
    }
    printDiagnostics({ errors, warnings: [] }, source);
    if (!write && (errors.length === 0 || changes.length > 0)) printSource(source);
    if (errors.length === 0) say(`${file}: ${verdict(changes.length, write)}`);
    else if (changes.length === 0) say(`${file}: not upgraded, since it has errors.`);
    else say(`${file}: not written, since the new text has errors. Their lines are those of the new text.`);
  }
}

function verdict(changes: number, write: boolean): string {
  if (changes === 0) return 'nothing to change.';
  return `${count(changes, 'change')}${write ? ' written.' : '. Add --write to save them.'}`;
}
