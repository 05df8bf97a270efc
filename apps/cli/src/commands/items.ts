import type { WorkItemQuery } from '@belay/client';
import { ITEM_STATUSES } from '@belay/runtime';
import { BelayError, type Json } from '@belay/workflow-model';
import { type Command, Option } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connect, connectToServer } from '../connection/connect.ts';
import { readMappingOption, readValueOption } from '../files/read-option.ts';
import { stopSignal } from '../stack/stop-signal.ts';
import { placeOf, print, printJson, tell } from '../terminal/output.ts';
import { describeQuorum, progressOf } from '../terminal/quorum.ts';
import { printList } from '../terminal/table.ts';
import { watchRun } from '../terminal/watch-run.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

export function addItems(program: Command): void {
  const items = define(program, 'items', 'List and answer what runs are waiting for.', 'belay items list');
  defineQuery(items, 'list', 'List work items, oldest first.', 'belay items list --run RUN_ID')
    .option('--run <id>', "only this run's and its children's")
    .addOption(new Option('--status <status>', 'which').choices([...ITEM_STATUSES, 'all']).default('open'))
    .action(list);
  defineQuery(items, 'show <id>', 'Show a work item, with what would be approved.', 'belay items show ITEM_ID').action(
    show,
  );
  defineQuery(
    items,
    'approve <id>',
    'Approve.',
    'belay items approve ITEM_ID',
    `belay items approve ITEM_ID --arguments '{"amount": 50}'`,
  )
    .option('--comment <text>', 'kept with the answer')
    .option('--arguments <json|@file>', 'make the gated call with these arguments instead')
    .option('--item-version <number>', 'the version that you have read, which is needed once the arguments were edited')
    .action(
      async (id: string, options: { comment?: string; arguments?: string; itemVersion?: string }, command: Command) => {
        const edited = options.arguments !== undefined && {
          arguments: await readMappingOption('--arguments', options.arguments, limitOf(command)),
        };
        await answer(id, { approved: true, ...commentOf(options), ...edited, ...versionOf(options) }, command);
      },
    );
  defineQuery(items, 'reject <id>', 'Refuse an approval.', 'belay items reject ITEM_ID --comment "Too much"')
    .option('--comment <text>', 'kept with the answer')
    .action((id: string, options: { comment?: string }, command: Command) =>
      answer(id, { approved: false, ...commentOf(options) }, command),
    );
  defineQuery(
    items,
    'complete <id>',
    'Answer any work item.',
    `belay items complete ITEM_ID --output '{"resolution": "retry"}'`,
  )
    .requiredOption('--output <json|@file>', "the answer, which must fit the item's schema")
    .action(async (id: string, { output }: { output: string }, command: Command) =>
      answer(id, await readValueOption('--output', output, limitOf(command)), command),
    );
  defineQuery(
    items,
    'handoff <id>',
    'Have an A2A agent answer a work item.',
    'belay items handoff ITEM_ID --to billing',
  )
    .requiredOption('--to <agent>', 'one of a2a_agents in belay.yaml')
    .option('--skill <id>', "the agent's skill that gives the answer")
    .action(handOff);
}

async function handOff(
  id: string,
  { to, skill, json }: JsonOption & { to: string; skill?: string },
  command: Command,
): Promise<void> {
  await using connection = await connectToServer(settingsOf(command));
  if (!connection)
    throw new BelayError('bad_usage', 'A handoff needs a running server. Start one with belay up, or set BELAY_URL.');
  const item = await connection.client.workItems.handOff(id, { to, skill });
  if (json) printJson(item);
  else print(`Handed to ${to}. The work item stays open until it answers.`);
}

function commentOf({ comment }: { comment?: string }) {
  return comment !== undefined && { comment };
}

/** It is never looked up for the user, who would then approve an edit that they have not seen. */
function versionOf({ itemVersion }: { itemVersion?: string }) {
  if (itemVersion === undefined) return undefined;
  if (/^[1-9]\d{0,8}$/.test(itemVersion)) return { version: Number(itemVersion) };
  throw new BelayError('bad_usage', '--item-version must be a whole number from 1, as belay items show gives it.');
}

function limitOf(command: Command): number {
  return settingsOf(command).limits.inputBytes;
}

async function list(
  { run, status, json }: JsonOption & { run?: string; status: WorkItemQuery['status'] },
  command: Command,
): Promise<void> {
  await using connection = await connect(command);
  const items = await Array.fromAsync(connection.client.workItems.list({ run_id: run, status, limit: 1000 }));
  printList(items, json, 'There are no such work items.', {
    ID: (item) => item.id,
    KIND: (item) => item.kind,
    STATUS: (item) => (item.status === 'open' && item.quorum ? `open, ${progressOf(item)}` : item.status),
    STEP: placeOf,
    PROMPT: promptWithArguments,
  });
}

/** Held calls of one tool all have the same prompt, and only their arguments tell them apart. */
function promptWithArguments({ prompt, data }: { prompt: string; data: unknown }): string {
  const { arguments: values }: { arguments?: unknown } = Object(data);
  return values === undefined ? prompt : prompt.replace(/these arguments(?=\?$)/, () => JSON.stringify(values));
}

async function show(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  const item = await connection.client.workItems.get(id);
  if (json) return printJson(item);
  print(
    `Work item ${item.id} (${item.kind}) of run ${item.run_id}, at ${placeOf(item)}: ${item.status}\n\n${item.prompt}`,
  );
  if (item.data !== null) printJson(item.data);
  if (item.approvers) print(`\nApprovers: ${item.approvers.join(', ')}`);
  if (item.quorum) print(`\n${describeQuorum(item).join('\n')}`);
  if (item.status === 'open' && item.version > 1)
    print(
      `\nThe arguments were edited. To approve these: belay items approve ${item.id} --item-version ${item.version}`,
    );
  if (item.status === 'open') print(`\nThe answer must fit: ${JSON.stringify(item.schema)}`);
  else if (item.completed_by !== null)
    print(`\n${item.completed_by} answered at ${item.completed_at}: ${JSON.stringify(item.output)}`);
}

async function answer(id: string, output: Json, command: Command): Promise<void> {
  const { json } = command.opts<JsonOption>();
  await using connection = await connect(command, { makesCalls: true });
  const { client, isEmbedded } = connection;
  const since = Date.now();
  const item = await client.workItems.complete(id, output);
  if (json) printJson(item);
  else print(`Answered ${'path' in item ? placeOf(item) : item.id} of run ${item.run_id}.`);
  if (!json && item.status === 'open')
    print('quorum' in item ? describeQuorum(item).join('\n') : 'It needs more approvals.');
  if (!isEmbedded) return;
  if (!('path' in item))
    return tell('No server is running, and this key may not follow the run. It goes on at the next belay up.');
  const run = await client.runs.get(item.run_id);
  connection.keepMoving(run);
  const familyId = run.root_id ?? run.id;
  if (json) {
    await client.runs.get(familyId, { wait: 240, signal: stopSignal() }).catch(() => undefined);
    return;
  }
  tell('No server is running, so the run goes on here.');
  await watchRun(connection, familyId, { since, signal: stopSignal() });
}
