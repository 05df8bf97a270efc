import { relative } from 'node:path';
import { createClient } from '@belay/client';
import { messageOf } from '@belay/workflow-model';
import type { Command } from 'commander';
import { readUserFile } from '../files/read-user-file.ts';
import { Home } from '../stack/home.ts';
import { stopRequested } from '../stack/stop-signal.ts';
import { attendRun } from '../terminal/attend-run.ts';
import { print, tell } from '../terminal/output.ts';
import { define, settingsOf } from './definition.ts';
import { compileFile } from './validate.ts';

export function addUp(program: Command): void {
  define(
    program,
    'up',
    'Start the gateway, scheduler and worker in one process, with a private Postgres unless DATABASE_URL is set.',
    'belay up',
    'BELAY_PORT=8080 belay up --run workflows/hello.yaml',
  )
    .option('--run <file>', 'run this workflow once Belay is ready, and go on serving')
    .action(up);
}

async function up({ run }: { run?: string }, command: Command): Promise<void> {
  const stopping = stopRequested();
  const given = settingsOf(command);
  const source = run === undefined ? undefined : await readUserFile(run, given.limits.document.bytes);
  const home = new Home(given.home);
  const adminKey = given.adminKey ?? home.ensureKey();
  const settings = { ...given, adminKey };
  const [{ startStack }, { gateway }, { scheduler }, { worker }] = await Promise.all([
    import('../stack/start-stack.ts'),
    import('@belay/gateway'),
    import('@belay/scheduler'),
    import('@belay/mcp-worker'),
  ]);
  const stack = await startStack({ settings, apps: [gateway(adminKey), scheduler, worker], address: settings });
  try {
    const url = stack.url ?? '';
    const withdraw = home.announce(url);
    const stopped = new AbortController();
    void stopping.then(() => stopped.abort());
    if (run !== undefined && source) {
      tell(`Running ${run}`, 'bold');
      const client = createClient({ url, apiKey: adminKey });
      await client.runs
        .launch({ source: compileFile(run, source, settings, false).source }, { trusted: true })
        .then(({ id }) => attendRun(client, id, { signal: stopped.signal }))
        .catch((error) => tell(`${run} did not run: ${messageOf(error)}`, 'red'));
    }
    print(`Belay is ready at ${url}`);
    print(`The admin key is in ${given.adminKey ? 'BELAY_ADMIN_KEY' : relative('.', home.keyFile)}. Stop with Ctrl-C.`);
    await stopping;
    withdraw();
    tell('Stopping. Calls in flight get time to finish; Ctrl-C again stops at once.');
  } finally {
    await stack.stop();
  }
}
