import type { CredentialStore } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import type { EncryptionKeys } from '../stack/encryption-keys.ts';
import { count, print, printJson } from '../terminal/output.ts';
import { printList } from '../terminal/table.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';

export function addEncryption(program: Command): void {
  const encryption = define(
    program,
    'encryption',
    'Rotate the key that encrypts stored credentials. These commands open the database, and need no server.',
    'belay encryption status',
  );
  defineQuery(encryption, 'status', 'Show which keys the stored credentials need.', 'belay encryption status').action(
    ({ json }: JsonOption, command: Command) => withCredentials(command, (keys, store) => show(keys, store, json)),
  );
  define(
    encryption,
    'reencrypt',
    'Put every stored credential under the first key, as a server does at its start.',
    'BELAY_ENCRYPTION_KEY=NEW,OLD belay encryption reencrypt',
  ).action((_, command: Command) => withCredentials(command, reencrypt));
  define(
    encryption,
    'discard <key-id>',
    'Erase the credentials of a key that is lost for good. Runs are kept, and people are asked for consent again.',
    'belay encryption discard 3f9c01d27ab4',
  ).action((id: string, _, command: Command) => withCredentials(command, (keys, store) => discard(keys, store, id)));
}

/** It starts no app, since an app would refuse a database whose key is lacking. */
async function withCredentials(
  command: Command,
  work: (keys: EncryptionKeys, store: CredentialStore) => Promise<void>,
) {
  const settings = settingsOf(command);
  if (settings.url !== undefined && settings.databaseUrl === undefined) {
    const message =
      'This command opens the database itself, so BELAY_URL is of no use to it. Set DATABASE_URL, or unset BELAY_URL for the private database.';
    throw new BelayError('bad_settings', message);
  }
  const [{ createLogger }, { SecretMask }, { openStore }, { EncryptionKeys }, { openPrivateDatabase }] =
    await Promise.all([
      import('@belay/platform'),
      import('@belay/runtime'),
      import('@belay/store'),
      import('../stack/encryption-keys.ts'),
      import('../stack/private-database.ts'),
    ]);
  const keys = new EncryptionKeys(settings);
  const logger = createLogger(settings, new SecretMask(settings.secrets));
  const postgres = settings.databaseUrl === undefined ? await openPrivateDatabase(settings.home, logger) : undefined;
  try {
    const { losslessFailover } = settings;
    const stores = await openStore(postgres?.url ?? settings.databaseUrl ?? '', { losslessFailover, logger });
    await work(keys, stores.credentials).finally(() => stores.close());
  } finally {
    await postgres?.release();
  }
}

async function show({ encryption, source, hasKey }: EncryptionKeys, store: CredentialStore, json?: boolean) {
  const { keyIds } = encryption;
  const credentials = (await store.count()).map((row) => ({
    kind: row.kind,
    key_id: row.keyId || null,
    count: row.count,
  }));
  if (json) return printJson({ key_ids: keyIds, credentials });
  const roleOf = (id: string) => (keyIds.includes(id) ? `key ${keyIds.indexOf(id) + 1}` : 'lacking');
  printList(credentials, false, 'No credential is stored.', {
    CREDENTIALS: (row) => row.kind,
    COUNT: (row) => row.count,
    'ENCRYPTED WITH': ({ key_id: id }) => (id === null ? 'nothing' : `${id} (${roleOf(id)})`),
  });
  if (!hasKey) return print('BELAY_ENCRYPTION_KEY is not set.');
  print(`Key 1 of ${source} (${keyIds[0]}) encrypts.`);
  for (const id of keyIds.slice(1)) {
    const isNeeded = credentials.some((row) => row.key_id === id);
    const verdict = isNeeded
      ? 'is still needed. Run: belay encryption reencrypt'
      : 'encrypts nothing. It can go once no running process has it first.';
    print(`Key ${keyIds.indexOf(id) + 1} (${id}) ${verdict}`);
  }
}

async function reencrypt(keys: EncryptionKeys, store: CredentialStore) {
  if (!keys.hasKey) throw new BelayError('bad_settings', 'BELAY_ENCRYPTION_KEY is not set.');
  print(`Encrypted ${count(await keys.reencrypt(store), 'credential')} anew.`);
  await show(keys, store);
}

async function discard(keys: EncryptionKeys, store: CredentialStore, id: string) {
  if (keys.encryption.keyIds.includes(id))
    throw new BelayError('bad_request', `The key ${id} is not lost: ${keys.source} holds it.`);
  const lost = (await store.count()).filter(({ keyId }) => id !== '' && keyId === id);
  if (lost.length === 0) {
    const message = `No credential is encrypted with a key of the id ${JSON.stringify(id)}. See: belay encryption status`;
    throw new BelayError('not_found', message);
  }
  await store.discard(id);
  print(`Erased ${lost.map((row) => `${row.kind} (${row.count})`).join(', ')}.`);
}
