import { checkPrices, unmatchedPatterns } from '@belay/runtime';
import { BelayError, checkPeers, type Diagnostic, type Findings, isTestFileName } from '@belay/workflow-model';
import { checkLocked, mergeFindings, type Unchecked } from '@belay/workflow-model/lock';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import type { Connection } from '../connection/connection.ts';
import { EXIT } from '../exit-codes.ts';
import { warnOfOtherProjects } from '../files/other-projects.ts';
import { unreadableFile } from '../files/user-files.ts';
import { type InspectedFile, inspectWorkflowFile } from '../files/workflow-file.ts';
import { adviseOnProject, knownServersOfProject, readProjectLock } from '../lock/project-lock.ts';
import { count, print, printDiagnostics, printJson, tell } from '../terminal/output.ts';
import { checkTestFile } from '../testing/load-test-file.ts';
import { define } from './definition.ts';

interface Options {
  strict?: boolean;
  live?: boolean;
  json?: boolean;
}

type Checked = Findings & { readonly unchecked?: readonly Unchecked[]; readonly advice?: readonly Diagnostic[] };

export function addValidate(program: Command): void {
  define(
    program,
    'validate <files...>',
    'Check workflow files without running them, and against belay.lock if there is one.',
    'belay validate workflows/*.yaml --strict',
  )
    .option('--strict', "make errors of unknown keys, and of a guide's wrong types, missing keys and unknown tools")
    .option('--live', 'check tools, arguments and references against the live servers instead of the lock')
    .option('--json', 'print {valid, errors, warnings}, any `advice`, and with a lock what is `unchecked`')
    .action(validate);
}

async function validate(files: string[], { strict, live, json }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command);
  warnOfOtherProjects(files, settings);
  const loaded = await Promise.all(
    files.map((file) =>
      isTestFileName(file)
        ? checkTestFile(file, settings)
        : inspectWorkflowFile(file, settings, strict).catch((error) => unreadable(file, error)),
    ),
  );
  await using connection = live ? await connect(command) : null;
  const reading = live ? null : await readProjectLock(settings);
  const lock = reading?.lock;
  const tools = async (server: string) => Object.keys(lock?.servers[server]?.tools ?? {});
  for (const warning of await unmatchedPatterns(settings, { tools, isPartial: true }))
    tell(`warning: ${warning}`, 'yellow');
  const known = lock && (await knownServersOfProject(settings, lock));
  const check = async (file: InspectedFile): Promise<Checked> => {
    if (connection && file.plan) return checkLive(connection, file.path, file.source, strict);
    const peers = file.plan ? checkPeers(file.plan, [...settings.agents.keys()], file.path) : [];
    const sibling = async (id: string) => loaded.find(({ plan }) => plan?.id === id)?.plan;
    const prices = file.plan ? await checkPrices(file.plan, settings, sibling, file.path) : [];
    const offline = mergeFindings(file, { errors: [...peers, ...prices], warnings: [] });
    if (!lock || !known || !file.inspection) return offline;
    const locked = checkLocked(file.inspection, lock, known, strict);
    return { ...locked, ...mergeFindings(offline, locked) };
  };
  const all: Checked[] = reading ? [reading] : [];
  if (reading && !json) printDiagnostics(reading, reading.source);
  for (const file of loaded) {
    const checked = await check(file);
    const plan = !connection && checked.errors.length === 0 ? file.plan : null;
    const findings = plan ? { ...checked, advice: await adviseOnProject(plan, file.path, settings, lock) } : checked;
    all.push(findings);
    if (json) continue;
    printDiagnostics(findings, file.source || undefined);
    // `--live` is the check before a deployment, whose log should hold only what is wrong.
    for (const { line, column, message, hint } of (live && !process.stderr.isTTY ? [] : findings.advice) ?? [])
      tell(`${file.path}:${line}:${column}: advice: ${message} ${hint}`);
    print(`${file.path}: ${verdict(findings)}${reading && !lock ? ', but not checked against the lock' : ''}`);
  }
  const errors = all.flatMap((findings) => findings.errors);
  const warnings = all.flatMap((findings) => findings.warnings);
  const unchecked = lock ? all.flatMap((findings) => findings.unchecked ?? []) : undefined;
  const advice = all.flatMap((findings) => findings.advice ?? []);
  if (json)
    printJson({ valid: errors.length === 0, errors, warnings, ...(advice.length > 0 && { advice }), unchecked });
  process.exitCode = errors.length === 0 ? EXIT.ok : EXIT.unusable;
}

/**
 * Reports an unreadable file as a diagnostic, so that the other files are still checked and `--json` still prints JSON.
 */
function unreadable(path: string, error: unknown): InspectedFile {
  if (!(error instanceof BelayError) || error.code !== 'unreadable_file') throw error;
  const errors = [unreadableFile(path, error.message)];
  return { path, source: '', plan: null, inspection: null, definition: null, errors, warnings: [] };
}

async function checkLive(
  { client, isOperator }: Connection,
  file: string,
  source: string,
  strict?: boolean,
): Promise<Checked> {
  const { errors, warnings, advice = [] } = await client.workflows.validate(source, { trusted: isOperator, strict });
  return {
    errors: errors.map((error) => ({ ...error, file })),
    warnings: warnings.map((warning) => ({ ...warning, file })),
    advice: advice.map((entry) => ({ ...entry, file })),
  };
}

function verdict({ errors, warnings, unchecked = [] }: Checked): string {
  return [
    errors.length === 0 ? 'valid' : count(errors.length, 'error'),
    ...(warnings.length > 0 ? [count(warnings.length, 'warning')] : []),
    ...(unchecked.length > 0 ? [`${unchecked.length} not checked (--json lists them)`] : []),
  ].join(', ');
}
