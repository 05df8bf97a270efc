import { type Command, Option } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { loadWorkflowFile, showingRefusal } from '../files/workflow-file.ts';
import { refuseIfStopping } from '../stack/stop-signal.ts';
import { print, printDiagnostics, printJson } from '../terminal/output.ts';
import { watchLaunchedRun } from '../terminal/watch-run.ts';
import { defineQuery, type JsonOption } from './definition.ts';
import { wholeNumber } from './option-values.ts';

interface Options extends JsonOption {
  fromStep?: string;
  revision?: number | 'latest';
  file?: string;
}

export function addRetry(runs: Command): void {
  defineQuery(
    runs,
    'retry <id>',
    'Start a run that goes on from this one, and reuses its results.',
    'belay runs retry RUN_ID --revision latest',
    'belay runs retry RUN_ID --from-step pay',
  )
    .option('--from-step <step>', 'start from this step, and confirm that its call is made again')
    .option('--revision <number|latest>', "which revision to go on with (default: the run's own)", (given) =>
      given === 'latest' ? given : wholeNumber(given),
    )
    .addOption(new Option('--file <file>', 'go on with this mended workflow file').conflicts('revision'))
    .action(retry);
}

async function retry(id: string, options: Options, command: Command): Promise<void> {
  const file = options.file === undefined ? undefined : await loadWorkflowFile(options.file, settingsOf(command));
  process.exitCode = EXIT.unusable;
  if (file) printDiagnostics(file, file.source);
  if (file && !file.plan) return;
  await using connection = await connect(command, { makesCalls: true });
  refuseIfStopping();
  const request = { from_step: options.fromStep, revision: options.revision, source: file?.source };
  const asked = connection.client.runs.retry(id, request, { trusted: connection.isOperator });
  const started = await (file ? showingRefusal(file, asked) : asked);
  if (!started) return;
  process.exitCode = EXIT.ok;
  if ('steps' in started) process.exitCode = await watchLaunchedRun(connection, started, options.json);
  else if (options.json) printJson(started);
  else print(started.id);
}
