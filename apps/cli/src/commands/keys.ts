import type { KeyRequest } from '@belay/client';
import { SCOPES } from '@belay/runtime';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';
import { listOf } from './option-values.ts';

export function addKeys(program: Command): void {
  const keys = define(program, 'keys', 'Make, list and revoke API keys.', 'belay keys list');
  defineQuery(
    keys,
    'create <name>',
    'Make a key. It is printed once, and only its hash is kept.',
    'belay keys create dana --scopes read,approve --roles finance',
  )
    .requiredOption('--scopes <scopes>', `out of ${SCOPES.join(', ')}`, listOf(SCOPES))
    .option('--roles <roles>', 'matched against the approvers of a step', (text, earlier?: string[]) => [
      ...(earlier ?? []),
      ...text.split(','),
    ])
    .option('--namespace <name>', 'default: your own')
    .action(create);
  defineQuery(keys, 'list', 'List the keys.', 'belay keys list').action(list);
  defineQuery(keys, 'revoke <id>', 'Revoke a key.', 'belay keys revoke KEY_ID').action(revoke);
  defineQuery(
    keys,
    'rotate-signing',
    'Replace the key that signs handoff tokens. The old one stays published for a day.',
    'belay keys rotate-signing',
  ).action(rotate);
}

async function rotate({ json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  const rotated = await connection.client.keys.rotateSigning();
  if (json) printJson(rotated);
  else print(`The signing key is now ${rotated.kid}.`);
}

async function create(
  name: string,
  { json, ...request }: JsonOption & Omit<KeyRequest, 'name'>,
  command: Command,
): Promise<void> {
  await using connection = await connect(command);
  const created = await connection.client.keys.create({ name, ...request });
  if (json) return printJson(created);
  tell(`Made the key ${created.id} for ${created.name}. It is not shown again:`);
  print(created.key ?? '');
}

async function list({ json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  printList(
    await Array.fromAsync(connection.client.keys.list()),
    json,
    'There is only the first admin key. Make more with belay keys create.',
    {
      ID: (key) => key.id,
      NAME: (key) => key.name,
      NAMESPACE: (key) => key.namespace,
      SCOPES: (key) => key.scopes.join(','),
      ROLES: (key) => key.roles.join(',') || null,
      CREATED: (key) => shortTime(key.created_at),
    },
  );
}

async function revoke(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  await connection.client.keys.revoke(id);
  if (json) printJson({ id, revoked: true });
  else print(`Revoked ${id}.`);
}
