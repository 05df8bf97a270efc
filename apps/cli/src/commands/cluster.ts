import type { App } from '@belay/platform';
import type { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { consoleFolder } from '../stack/console.ts';
import { Home } from '../stack/home.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { print } from '../terminal/output.ts';
import { define } from './definition.ts';
import { poolOption } from './option-values.ts';

const SERVERS = 'DATABASE_URL=postgres://... REDIS_URL=redis://...';

export function addClusterCommands(program: Command): void {
  define(program, 'gateway', 'Serve the HTTP API of a cluster.', `${SERVERS} BELAY_ADMIN_KEY=... belay gateway`).action(
    (_, command: Command) => serve(command, async () => (await import('@belay/gateway')).gateway(consoleFolder())),
  );
  define(
    program,
    'scheduler',
    "Fire a cluster's timers, and recover the runs of workers that died.",
    `${SERVERS} belay scheduler`,
  ).action((_, command: Command) => serve(command, async () => (await import('@belay/scheduler')).scheduler));
  define(
    program,
    'worker',
    "Drive a cluster's runs and make their calls.",
    `${SERVERS} belay worker`,
    `${SERVERS} belay worker --pool eu`,
  )
    .addOption(poolOption('make only the calls of this pool; "default" drives runs too', []))
    .action((_, command: Command) => serve(command, async () => (await import('@belay/mcp-worker')).worker));
  define(
    program,
    'agent',
    "Serve a cluster's A2A agent: skills, tasks and handoffs.",
    `${SERVERS} BELAY_ADMIN_KEY=... belay agent`,
  ).action((_, command: Command) => serve(command, async () => (await import('@belay/skill-agent')).skillAgent));
}

async function serve(command: Command, load: () => Promise<App>): Promise<void> {
  const name = command.name();
  const stopping = stopRequested();
  const given = settingsOf(command, {
    startsServers: name === 'worker',
    sendsNotices: name === 'scheduler',
    takesAnswers: name === 'gateway',
  });
  const takesRequests = name === 'gateway' || name === 'agent';
  if (given.databaseUrl === undefined) {
    throw new BelayError(
      'bad_settings',
      `belay ${name} needs DATABASE_URL. To run everything with a private database, use belay up.`,
    );
  }
  const settings = {
    ...given,
    adminKey: takesRequests ? adminKeyOf(given) : given.adminKey,
    // Without a terminal, assume that a log collector reads the output, and write JSON.
    logFormat: given.logFormat ?? (process.stderr.isTTY ? 'text' : 'json'),
  };
  const [app, { startStack }] = await Promise.all([load(), import('../stack/start-stack.ts')]);
  const stack = await startStack({ settings, apps: [app], address: takesRequests || given.portIsSet ? given : null });
  const { logger } = stack;
  if (settings.redisUrl === undefined)
    logger.warn({}, 'REDIS_URL is not set, so this process notices what the others do more slowly');
  print(`Belay ${name} is ready${stack.url === null ? '' : ` at ${stack.url}`}`);
  logger.info({ signal: await stopping }, 'Stopping');
  await stack.stop();
}

function adminKeyOf(settings: Settings): string {
  const key = settings.adminKey ?? new Home(settings.home).savedKey();
  if (key !== undefined) return key;
  throw new BelayError(
    'bad_settings',
    'This command needs BELAY_ADMIN_KEY: at least 16 characters, the same on every gateway and agent.',
  );
}
