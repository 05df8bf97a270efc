import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, Login } from '@belay/client';
import { BelayError, quote } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { connectToServer } from '../connection/connect.ts';
import { EXIT } from '../exit-codes.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { print, printJson, tell } from '../terminal/output.ts';
import { unlessPassing } from '../terminal/work-item-prompter.ts';
import { defineQuery, type JsonOption } from './definition.ts';

const LOOK_MS = 500;

type Options = JsonOption & { user?: string };

export function addLogin(program: Command): void {
  defineQuery(
    program,
    'login <name>',
    'Give consent for a server, service or agent that uses OAuth. It prints an address to open, and waits.',
    'belay login tracker',
  )
    .option('--user <name>', 'for an admin, on a per_user server: "cron trigger" or "webhook trigger"')
    .action(logIn);
  defineQuery(program, 'logout <name>', 'Withdraw that consent, and erase its tokens.', 'belay logout tracker')
    .option('--user <id>', "for an admin, on a per_user server: the id of someone else's key, or a trigger's name")
    .action(logOut);
}

async function logIn(server: string, { user, json }: Options, command: Command): Promise<void> {
  await using connection = await connectToServer(settingsOf(command));
  if (!connection) {
    const message =
      'The provider sends your browser back to a running server. Start one with belay up, or set BELAY_URL.';
    throw new BelayError('bad_usage', message);
  }
  const started = await connection.client.oauth.login({ server, user });
  tell(`Open this address to let Belay call ${describe(started)}:`);
  (json ? tell : print)(started.url);
  const login = await untilOver(connection.client, started);
  process.exitCode = login.status === 'connected' ? EXIT.ok : EXIT.failed;
  if (json) printJson(login);
  else if (login.status === 'connected') print(`Connected to ${describe(login)}.`);
  else if (login.status === 'pending') tell(`Stopped waiting. The address works until ${login.expires_at}.`, 'yellow');
  else tell(`Not connected. ${login.error ?? 'The address has expired. Run the command again.'}`, 'red');
}

async function untilOver(client: Client, started: Login): Promise<Login> {
  const stopped = stopRequested();
  let login = started;
  while (login.status === 'pending' && (await Promise.race([stopped, sleep(LOOK_MS)])) === undefined) {
    const isLate = Date.now() > Date.parse(login.expires_at);
    login = (await client.oauth.getLogin(login.id).catch(isLate ? undefined : unlessPassing)) || login;
  }
  return login;
}

async function logOut(server: string, { user, json }: Options, command: Command): Promise<void> {
  const settings = settingsOf(command);
  await using connection =
    (await connectToServer(settings)) ??
    (await (await import('../connection/embedded.ts')).connectEmbedded(settings, 'none'));
  const ended = await connection.client.oauth.logout(server, { user });
  if (json) printJson(ended);
  else
    print(
      ended.was_connected ? `Disconnected from ${describe(ended)}.` : `Belay was not connected to ${describe(ended)}.`,
    );
}

function describe({ server, user }: Pick<Login, 'server' | 'user'>): string {
  return `${quote(server)}${user === null ? '' : ` for ${quote(user)}`}`;
}
