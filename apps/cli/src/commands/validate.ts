import { BelayError, type Findings } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import type { Connection } from '../connection/connection.ts';
import { EXIT } from '../exit-codes.ts';
import { loadWorkflowFile, type WorkflowFile } from '../files/workflow-file.ts';
import { print, printDiagnostics, printJson } from '../terminal/output.ts';
import { define, settingsOf } from './definition.ts';

interface Options {
  strict?: boolean;
  live?: boolean;
  json?: boolean;
}

export function addValidate(program: Command): void {
  define(
    program,
    'validate <files...>',
    'Check workflow files without running them.',
    'belay validate workflows/*.yaml --strict',
  )
    .option('--strict', "make errors of unknown keys, and of a guide's wrong types, missing keys and unknown tools")
    .option('--live', 'also check servers, tools and required arguments against the live servers')
    .option('--json', 'print {valid, errors, warnings}')
    .action(validate);
}

async function validate(files: string[], { strict, live, json }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command, false);
  const loaded = await Promise.all(
    files.map((file) => loadWorkflowFile(file, settings, strict).catch((error) => unreadable(file, error))),
  );
  await using connection = live ? await connect(command) : null;
  const all: Findings[] = [];
  for (const compiled of loaded) {
    const file = compiled.path;
    const findings =
      connection && compiled.plan ? await checkLive(connection, file, compiled.source, strict) : compiled;
    all.push(findings);
    if (json) continue;
    printDiagnostics(findings, compiled.source || undefined);
    print(`${file}: ${verdict(findings)}`);
  }
  const errors = all.flatMap((findings) => findings.errors);
  if (json) printJson({ valid: errors.length === 0, errors, warnings: all.flatMap((findings) => findings.warnings) });
  process.exitCode = errors.length === 0 ? EXIT.ok : EXIT.unusable;
}

/** One more finding, so that the other files are still checked and `--json` still prints JSON. */
function unreadable(path: string, error: unknown): WorkflowFile {
  if (!(error instanceof BelayError) || error.code !== 'unreadable_file') throw error;
  const { code, message } = error;
  const errors = [{ code, message, file: path, line: 1, column: 1, path: '', hint: null }];
  return { path, source: '', plan: null, definition: null, errors, warnings: [] };
}

async function checkLive(
  { client, isOperator }: Connection,
  file: string,
  source: string,
  strict?: boolean,
): Promise<Findings> {
  const { errors, warnings } = await client.workflows.validate(source, { trusted: isOperator, strict });
  return {
    errors: errors.map((error) => ({ ...error, file })),
    warnings: warnings.map((warning) => ({ ...warning, file })),
  };
}

function verdict({ errors, warnings }: Findings): string {
  const count = (n: number, what: string) => (n === 0 ? [] : [`${n} ${what}${n === 1 ? '' : 's'}`]);
  return [
    ...(errors.length === 0 ? ['valid'] : count(errors.length, 'error')),
    ...count(warnings.length, 'warning'),
  ].join(', ');
}
