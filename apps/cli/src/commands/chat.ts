import { BelayError, readGuide } from '@belay/workflow-model';
import type { Command } from 'commander';
import { holdChat } from '../chat/hold-chat.ts';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { startingWorkflow } from '../connection/launch-run.ts';
import { EXIT } from '../exit-codes.ts';
import { readUserFile } from '../files/user-files.ts';
import { namesFile } from '../files/workflow-file.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { printDiagnostics } from '../terminal/output.ts';
import { define } from './definition.ts';

interface Options {
  model?: string;
  strict?: boolean;
}

export function addChat(program: Command): void {
  define(
    program,
    'chat <guide>',
    "Talk to a model that has a guide's prompt and tools. The guide is a file or a registered id.",
    'belay chat workflows/notes_guide.yaml --model gpt-4o',
    'echo "Tidy my notes" | belay chat notes --strict',
  )
    .option('--model <name>', 'the model (default: models.default)')
    .option('--strict', "refuse a tool call that is out of the guide's order, rather than warn")
    .action(chat);
}

async function chat(guide: string, options: Options, command: Command): Promise<void> {
  if (guide === '-')
    throw new BelayError('bad_usage', 'Standard input holds the messages. Give the guide as a file or an id.');
  const limits = settingsOf(command).limits.document;
  const file = namesFile(guide)
    ? { path: guide, ...readGuide(await readUserFile(guide, limits.bytes), { file: guide, limits }) }
    : undefined;
  process.exitCode = EXIT.unusable;
  if (file) {
    printDiagnostics(file, file.source);
    if (!file.guide) return;
  }

  const stopping = stopRequested();
  await using connection = await connect(command);
  const { client } = connection;
  const run = await startingWorkflow(client, file ?? guide, (choice) => client.chats.start({ ...choice, ...options }));
  if (!run) return;
  printDiagnostics({ errors: [], warnings: run.warnings ?? [] }, file?.source, guide);
  connection.keepMoving(run);
  process.exitCode = await holdChat(connection, run.id, stopping);
}
