import type { Settings } from '@belay/platform/settings';
import { type Compilation, compileWorkflow, type Findings } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import type { Connection } from '../connection/connection.ts';
import { EXIT } from '../exit-codes.ts';
import { readUserFile } from '../files/read-user-file.ts';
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
    .option('--strict', 'make unknown keys errors')
    .option('--live', 'also check servers, tools and required arguments against the live servers')
    .option('--json', 'print {valid, errors, warnings}')
    .action(validate);
}

export function compileFile(
  file: string,
  source: Uint8Array,
  settings: Settings,
  strict: boolean | undefined,
): Compilation {
  return compileWorkflow(source, { file, strict, limits: settings.limits.document });
}

async function validate(files: string[], { strict, live, json }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command, false);
  const sources = await Promise.all(files.map((file) => readUserFile(file, settings.limits.document.bytes)));
  await using connection = live ? await connect(command) : null;
  const all: Findings[] = [];
  for (const [index, file] of files.entries()) {
    const compiled = compileFile(file, sources[index] ?? new Uint8Array(), settings, strict);
    const findings = connection && compiled.plan ? await checkLive(connection, file, compiled.source) : compiled;
    all.push(findings);
    if (json) continue;
    printDiagnostics(findings, compiled.source);
    print(`${file}: ${verdict(findings)}`);
  }
  const errors = all.flatMap((findings) => findings.errors);
  if (json) printJson({ valid: errors.length === 0, errors, warnings: all.flatMap((findings) => findings.warnings) });
  process.exitCode = errors.length === 0 ? EXIT.ok : EXIT.unusable;
}

async function checkLive({ client, isOperator }: Connection, file: string, source: string): Promise<Findings> {
  const { errors, warnings } = await client.workflows.validate(source, { trusted: isOperator });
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
