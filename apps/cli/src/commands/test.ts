import { BelayError } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { warnOfOtherProjects } from '../files/other-projects.ts';
import { readProjectLock } from '../lock/project-lock.ts';
import { printJson, printSource, tell } from '../terminal/output.ts';
import { findTestFiles } from '../testing/find-files.ts';
import { testFileFromRun } from '../testing/from-run.ts';
import { writeJunit } from '../testing/junit.ts';
import { printFileResult, printTotals } from '../testing/print-results.ts';
import { type FileResult, runTestFile, totalsOf } from '../testing/run-test-file.ts';
import { define, type JsonOption } from './definition.ts';

interface Options extends JsonOption {
  junit?: string;
  fromRun?: string;
}

export function addTest(program: Command): void {
  define(
    program,
    'test [paths...]',
    'Run the cases in *.test.yaml files, with mocked calls and no waiting. With no path, all under this folder.',
    'belay test',
    'belay test workflows/refund.test.yaml --junit report.xml',
    'belay test --from-run RUN_ID > refund.test.yaml',
  )
    .option('--json', 'print {passed, failed, errors, files}')
    .option('--junit <file>', 'also write a JUnit XML report')
    .option('--from-run <id>', 'print a test file that repeats a recorded run')
    .action((paths: string[], options: Options, command: Command) =>
      options.fromRun === undefined ? test(paths, options, command) : fromRun(options.fromRun, paths, options, command),
    );
}

async function test(paths: string[], { json, junit }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command);
  warnOfOtherProjects(paths, settings);
  const reading = await readProjectLock(settings);
  if (reading?.lock === null)
    throw new BelayError('invalid_workflow', 'The lock cannot be read.', { diagnostics: reading.errors });
  const files: FileResult[] = [];
  for (const path of await findTestFiles(paths.length > 0 ? paths : ['.'], settings)) {
    const result = await runTestFile(path, settings, reading?.lock, !json);
    if (!json) printFileResult(result);
    files.push(result);
  }
  const totals = totalsOf(files);
  if (json) printJson({ ...totals, files });
  else printTotals(totals);
  if (junit !== undefined) await writeJunit(junit, files);
  process.exitCode = totals.errors > 0 ? EXIT.unusable : totals.failed > 0 ? EXIT.failed : EXIT.ok;
}

async function fromRun(id: string, paths: string[], { json, junit }: Options, command: Command): Promise<void> {
  if (paths.length > 0 || junit !== undefined)
    throw new BelayError('bad_usage', '--from-run prints a test file and runs none. Save it with > NAME.test.yaml');
  await using connection = await connect(command);
  const recorded = await connection.client.runs.test(id);
  printSource(await testFileFromRun(recorded, settingsOf(command), json));
  if (recorded.problems.length === 0) return;
  tell(`The case does not repeat the run exactly, so it needs editing:\n${recorded.problems.join('\n')}`, 'yellow');
  process.exitCode = EXIT.failed;
}
