import type { PublishedWorkflow } from '@belay/client';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { loadWorkflowFile, showingRefusal } from '../files/workflow-file.ts';
import { refuseIfStopping } from '../stack/stop-signal.ts';
import { print, printDiagnostics, printJson, printSource } from '../terminal/output.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';
import { wholeNumber } from './option-values.ts';

export function addWorkflows(program: Command): void {
  const workflows = define(
    program,
    'workflows',
    'List, push, get and delete registered workflows.',
    'belay workflows list',
  );
  defineQuery(workflows, 'list', 'List the registered workflows.', 'belay workflows list').action(list);
  defineQuery(
    workflows,
    'push <files...>',
    'Register workflows, or add a revision to those that have changed.',
    'belay workflows push refund.yaml',
  ).action(push);
  defineQuery(
    workflows,
    'get <id>',
    'Print a workflow as it was saved.',
    'belay workflows get refund --revision 2 > refund.yaml',
  )
    .option('--revision <number>', 'an earlier revision', wholeNumber)
    .action(get);
  defineQuery(workflows, 'delete <id>', 'Delete a workflow. Its runs go on.', 'belay workflows delete refund').action(
    remove,
  );
}

async function list({ json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  printList(
    await Array.fromAsync(connection.client.workflows.list()),
    json,
    'No workflow is registered. Add one with belay workflows push FILE.',
    {
      ID: (workflow) => workflow.id,
      NAME: (workflow) => workflow.name,
      FORMAT: (workflow) => workflow.format,
      REVISION: (workflow) => workflow.revision,
      UPDATED: (workflow) => shortTime(workflow.updated_at),
      NEXT: ({ next_fire_at: next }) => (next ? shortTime(next) : ''),
    },
  );
}

/** All files are compiled first. If any has errors, none is sent. */
async function push(paths: string[], { json }: JsonOption, command: Command): Promise<void> {
  const settings = settingsOf(command);
  const files = await Promise.all(paths.map((path) => loadWorkflowFile(path, settings)));
  if (files.some(({ plan }) => !plan)) {
    for (const file of files) printDiagnostics(file, file.source);
    process.exitCode = EXIT.unusable;
    return;
  }
  await using connection = await connect(command);
  const pushed: PublishedWorkflow[] = [];
  for (const file of files) {
    refuseIfStopping();
    const put = connection.client.workflows.put(file.plan?.id ?? '', file.source, { trusted: connection.isOperator });
    const workflow = await showingRefusal(file, put);
    if (!workflow) continue;
    pushed.push(workflow);
    printDiagnostics({ errors: [], warnings: workflow.warnings }, file.source, file.path);
    if (!json) print(`${file.path}: ${workflow.id} is at revision ${workflow.revision}`);
  }
  if (json) printJson(pushed);
  if (pushed.length < files.length) process.exitCode = EXIT.unusable;
}

async function get(
  id: string,
  { revision, json }: JsonOption & { revision?: number },
  command: Command,
): Promise<void> {
  await using connection = await connect(command);
  const workflow = await connection.client.workflows.get(id, revision);
  if (json) printJson(workflow);
  else printSource(workflow.source);
}

async function remove(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  await connection.client.workflows.delete(id);
  if (json) printJson({ id, deleted: true });
  else print(`Deleted ${id}.`);
}
