import { relative } from 'node:path';
import { createClient } from '@belay/client';
import type { Command } from 'commander';
import { settingsOf } from '../command-settings.ts';
import { launchRun } from '../connection/launch-run.ts';
import { loadWorkflowFile } from '../files/workflow-file.ts';
import { consoleAddress, consoleFolder } from '../stack/console.ts';
import { Home } from '../stack/home.ts';
import { stopRequested, stopSignal } from '../stack/stop-signal.ts';
import { print, printDiagnostics, tell } from '../terminal/output.ts';
import { watchRun } from '../terminal/watch-run.ts';
import { define } from './definition.ts';
import { poolOption } from './option-values.ts';

export function addUp(program: Command): void {
  define(
    program,
    'up',
    'Start the gateway, scheduler, worker and A2A agent in one process, with a private Postgres unless DATABASE_URL is set.',
    'belay up',
    'BELAY_PORT=8080 belay up --run workflows/hello.yaml',
  )
    .option('--run <file>', 'run this workflow once Belay is ready, and go on serving')
    .addOption(poolOption("also make this pool's calls", ['default']))
    .action(up);
}

async function up({ run }: { run?: string }, command: Command): Promise<void> {
  const stopping = stopRequested();
  const given = settingsOf(command, { startsServers: true, sendsNotices: true });
  const file = run === undefined ? undefined : await loadWorkflowFile(run, given);
  const home = new Home(given.home);
  const adminKey = given.adminKey ?? home.ensureKey();
  const settings = { ...given, adminKey };
  const [{ startStack }, { gateway }, { scheduler }, { worker }, { skillAgent }] = await Promise.all([
    import('../stack/start-stack.ts'),
    import('@belay/gateway'),
    import('@belay/scheduler'),
    import('@belay/mcp-worker'),
    import('@belay/skill-agent'),
  ]);
  const stack = await startStack({
    settings,
    apps: [gateway(consoleFolder()), scheduler, worker, skillAgent],
    address: settings,
  });
  try {
    const url = stack.url ?? '';
    const [elder] = await home.serverUrls();
    const withdraw = await home.announce(url);
    if (elder !== undefined) {
      const notice = `Another belay up already serves ${relative('.', given.home) || '.'} at ${elder}, and commands go on using that one.`;
      tell(`${notice} For a separate installation, set BELAY_HOME.`, 'yellow');
    }
    if (file) {
      tell(`Running ${file.path}`, 'bold');
      const client = createClient({ url, apiKey: adminKey });
      printDiagnostics(file, file.source);
      const started = file.plan && (await launchRun({ client, isOperator: true }, file));
      if (started) await watchRun({ client, isEmbedded: false }, started.id, { signal: stopSignal() });
    }
    if (!stopSignal().aborted) {
      print(`Belay is ready at ${url}`);
      print(`Open the console at ${consoleAddress(url, adminKey, process.stdout.isTTY)}`);
      print(`Try its API at ${url}/docs`);
      print(
        `The admin key is in ${given.adminKey ? 'BELAY_ADMIN_KEY' : relative('.', home.keyFile)}. Stop with Ctrl-C.`,
      );
    }
    await stopping;
    await withdraw();
    tell('Stopping. Calls in flight get time to finish; Ctrl-C again stops at once.');
  } finally {
    await stack.stop();
  }
}
