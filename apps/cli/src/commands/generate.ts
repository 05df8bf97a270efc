import { existsSync } from 'node:fs';
import { hasEnded } from '@belay/engine';
import { FORMATS, generatedSchema } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { type Command, Option } from 'commander';
import { connect } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { writeUserFile } from '../files/user-files.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { printDiagnostics, printJson, printSource, tell } from '../terminal/output.ts';
import { define, type JsonOption } from './definition.ts';

interface Options extends JsonOption {
  format: (typeof FORMATS)[number];
  out?: string;
}

export function addGenerate(program: Command): void {
  define(
    program,
    'generate <description...>',
    'Have the default model write a workflow for the configured tools, and repair what the checks find.',
    'belay generate "Read a file and save a summary of it" --out workflows/summary.yaml',
  )
    .addOption(new Option('--format <format>', 'the format to write').choices(FORMATS).default('steps'))
    .option('--out <file>', 'write it to this new file, in place of standard output')
    .option('--json', 'print {source, valid, diagnostics}')
    .action(generate);
}

async function generate(words: string[], { format, out, json }: Options, command: Command): Promise<void> {
  const description = words.join(' ').trim();
  if (description === '') throw new BelayError('bad_usage', 'Say what the workflow should do.');
  if (out !== undefined && existsSync(out))
    throw new BelayError('bad_usage', `${out} exists already. Name a new file.`);
  const stopping = stopRequested();
  await using connection = await connect(command, { makesCalls: true });
  const { runs, workflows } = connection.client;
  let run = await workflows.generate({ description, format });
  const { id } = run;
  if (!json) tell(`The model is writing, in the run ${id}.`, 'dim');
  connection.keepMoving(run);
  void stopping.then(() => runs.cancel(id)).catch(() => undefined);
  while (!hasEnded(run.status)) run = await runs.get(id, { wait: 30 });
  process.exitCode = EXIT.failed;
  if (run.status !== 'completed') return tell(run.error?.message ?? 'The run was cancelled.', 'red');

  const generated = generatedSchema.parse(run.output);
  const { source, valid, diagnostics } = generated;
  if (out !== undefined) await save(out, source);
  if (valid) process.exitCode = EXIT.ok;
  if (json) return printJson(generated);
  if (out === undefined) printSource(source);
  const errors = diagnostics.filter(({ severity }) => severity === 'error');
  printDiagnostics({ errors, warnings: diagnostics.filter(({ severity }) => severity === 'warning') }, source, out);
  if (!valid)
    tell('The model could not mend these errors. Mend them by hand, or describe the work in more detail.', 'red');
  else if (out !== undefined) tell(`Wrote ${out}. Read it before you run it.`);
}

/** If the file cannot be written, prints the workflow so that it is not lost. */
async function save(file: string, source: string): Promise<void> {
  await writeUserFile(file, source, { onlyNew: true }).catch((error: unknown) => {
    printSource(source);
    throw error;
  });
}
