import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connectToServer } from '../connection/connect.ts';
import { readValueOption } from '../files/read-option.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

const EXAMPLE = `belay events send refund.updated --key re_1 --data '{"status": "succeeded"}'`;

export function addEvents(program: Command): void {
  const events = define(program, 'events', 'Send events to the runs that wait for them.', EXAMPLE);
  defineQuery(events, 'send <name>', 'Send an event.', EXAMPLE)
    .option('--key <key>', 'what the event is about, such as an order')
    .option('--data <json|@file>', 'the result of the steps that take it')
    .option('--idempotency-key <key>', 'makes it safe to repeat the command')
    .action(send);
}

async function send(
  name: string,
  { key, data: given, idempotencyKey, json }: JsonOption & { key?: string; data?: string; idempotencyKey?: string },
  command: Command,
): Promise<void> {
  const settings = settingsOf(command);
  const data = given === undefined ? undefined : await readValueOption('--data', given, settings.limits.inputBytes);
  // With no server the event is only stored. This command must not begin calls that it would not stay for.
  await using connection =
    (await connectToServer(settings)) ??
    (await (await import('../connection/embedded.ts')).connectEmbedded(settings, 'none'));
  const receipt = await connection.client.events.send({ name, key, data }, { idempotencyKey });
  if (json) return printJson(receipt);
  print(`Sent the event ${receipt.id}.`);
  if (connection.isEmbedded) tell('No server is running. Its runs go on with: belay up, or belay runs watch RUN_ID');
}
