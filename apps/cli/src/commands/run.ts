import { ApiError, type Run } from '@belay/client';
import { BelayError, checkInput, type Json } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect, connectToServer } from '../connection/connect.ts';
import type { Connection } from '../connection/connection.ts';
import { EXIT } from '../exit-codes.ts';
import { readUserFile, readValueOption } from '../files/read-user-file.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { attendRun } from '../terminal/attend-run.ts';
import { print, printDiagnostics, printJson, tell } from '../terminal/output.ts';
import { define, settingsOf } from './definition.ts';
import { compileFile } from './validate.ts';

interface Options {
  input?: string;
  detach?: boolean;
  json?: boolean;
}

export function addRun(program: Command): void {
  define(
    program,
    'run <workflow>',
    'Run a workflow and show its progress. Without a running server, Belay starts for this run alone.',
    `belay run workflows/hello.yaml --input '{"name": "Ada"}'`,
  )
    .option('--input <json|@file>', "the run's input")
    .option('--detach', "print the run's id and leave it to the running server")
    .option('--json', 'print the run alone, as JSON')
    .action(run);
}

async function run(file: string, options: Options, command: Command): Promise<void> {
  const settings = settingsOf(command, false);
  const { limits } = settings;
  const input =
    options.input === undefined ? undefined : await readValueOption('--input', options.input, limits.inputBytes);
  const compiled = compileFile(file, await readUserFile(file, limits.document.bytes), settings, false);
  printDiagnostics(compiled, compiled.source);
  process.exitCode = EXIT.unusable;
  if (!compiled.plan) return;
  const checked = checkInput(compiled.plan, input);
  if (!checked.ok) throw new BelayError('invalid_input', checked.problems.join(' '));

  const stopping = stopRequested();
  await using connection = options.detach ? await connectToServer(settings) : await connect(command);
  if (!connection)
    throw new BelayError('bad_usage', '--detach needs a running server. Start one with belay up, or set BELAY_URL.');
  const started = await launch(connection, file, compiled.source, input);
  if (!started) return;
  if (options.detach) {
    process.exitCode = EXIT.ok;
    return options.json ? printJson(started) : print(started.id);
  }
  connection.keepMoving(started.id);
  const left = new AbortController();
  void stopping.then(async (signal) => {
    if (signal !== 'SIGINT') return left.abort();
    tell('\nCancelling the run. Ctrl-C again leaves at once.', 'yellow');
    await connection.client.runs.cancel(started.id).catch(() => left.abort());
  });
  process.exitCode = await attendRun(connection.client, started.id, { json: options.json, signal: left.signal });
}

/** Null if the server refused the file, whose problems have then been shown in place. */
async function launch(
  { client, isOperator }: Connection,
  file: string,
  source: string,
  input: Json | undefined,
): Promise<Run | null> {
  try {
    return await client.runs.launch({ source, input }, { trusted: isOperator });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== 'invalid_workflow') throw error;
    printDiagnostics({ errors: error.diagnostics, warnings: [] }, source, file);
    return null;
  }
}
