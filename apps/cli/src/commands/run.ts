import { BelayError, checkInput, chooseJob } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect, connectToServer } from '../connection/connect.ts';
import { launchRun } from '../connection/launch-run.ts';
import { EXIT } from '../exit-codes.ts';
import { readMappingOption } from '../files/read-option.ts';
import { loadWorkflowFile, namesFile } from '../files/workflow-file.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { print, printDiagnostics, printJson } from '../terminal/output.ts';
import { tellWhyNotStarted, watchLaunchedRun } from '../terminal/watch-run.ts';
import { define, type JsonOption } from './definition.ts';
import { labelOption } from './option-values.ts';

interface Options extends JsonOption {
  input?: string;
  job?: string;
  label?: [string, string][];
  detach?: boolean;
}

export function addRun(program: Command): void {
  define(
    program,
    'run <file|id>',
    'Run a workflow and show its progress. Without a running server, Belay starts for this run alone.',
    `belay run workflows/hello.yaml --input '{"name": "Ada"}'`,
    'belay run hello --input @input.json --detach',
    'belay run guide.yaml --job deploy',
  )
    .option('--input <json|@file>', "the run's input")
    .option('--job <id>', "which of a guide's jobs to do")
    .addOption(labelOption('a label to find the run by; may be repeated'))
    .option('--detach', "print the run's id and leave it to the running server")
    .option('--json', 'print the run alone, as JSON')
    .action(run);
}

async function run(workflow: string, options: Options, command: Command): Promise<void> {
  const settings = settingsOf(command);
  const { job } = options;
  const input =
    options.input === undefined
      ? undefined
      : await readMappingOption('--input', options.input, settings.limits.inputBytes);
  const file = namesFile(workflow) ? await loadWorkflowFile(workflow, settings) : undefined;
  process.exitCode = EXIT.unusable;
  if (file) {
    // Leave out the warnings about judgements. The run asks for each when it reaches it.
    printDiagnostics({ ...file, warnings: file.warnings.filter(({ code }) => code !== 'judgement') }, file.source);
    if (!file.plan) return;
    const chosen = chooseJob(file.plan, job);
    if (!chosen.ok) throw new BelayError('bad_usage', chosen.problem);
    const checked = checkInput(file.plan, input);
    if (!checked.ok) throw new BelayError('invalid_input', checked.problems.join(' '));
  }

  void stopRequested();
  await using connection = options.detach
    ? await connectToServer(settings)
    : await connect(command, { makesCalls: true });
  if (!connection)
    throw new BelayError('bad_usage', '--detach needs a running server. Start one with belay up, or set BELAY_URL.');
  const started = await launchRun(
    connection,
    file ?? workflow,
    input,
    job,
    options.label && Object.fromEntries(options.label),
  );
  if (!started) return;
  if (options.detach) {
    if (!options.json) tellWhyNotStarted(started);
    process.exitCode = EXIT.ok;
    return options.json ? printJson(started) : print(started.id);
  }
  process.exitCode = await watchLaunchedRun(connection, started, options.json);
}
