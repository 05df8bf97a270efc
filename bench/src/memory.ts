import { type BelayProcess, createLedger, startRedis } from '@belay/testkit';
import { HttpApi } from './http-api.ts';
import { drive, figure } from './measure.ts';
import { openRig } from './rig.ts';
import { memoryMb } from './usage.ts';

const ROLES = ['gateway', 'scheduler', 'worker'] as const;
const ROUNDS = 5;
const RUNS_PER_ROUND = 20_000;
/** From the lowest round to the last. */
const MOST_GROWTH_MB = 5;

/** Loaded into each process. Resident memory follows the collector's moods, so a leak is judged by what it leaves. */
const PROBE = `
  let count = 0;
  process.on('SIGUSR2', async () => {
    // Buffers and weakly held objects are let go only in the turns after a collection.
    for (let pass = 0; pass < 4; pass++) {
      await new Promise((resolve) => setTimeout(resolve, 200));
      gc();
    }
    const { heapUsed, external } = process.memoryUsage();
    console.error('Live memory ' + ++count + ': ' + (heapUsed + external) + ' bytes');
  });`;

const call = (server: string, value: string) => ({ type: 'mcp', server, tool: 'noop', arguments: { value } });
const FIRST_STEPS = {
  plain: call('tools', '$input.value'),
  pooled: call('limited', '$input.value'),
  parent: { type: 'workflow', workflow_id: 'plain', input: '$input' },
  asking: { type: 'halt', reason: 'Which value?' },
};
const MIX = ['pooled', 'parent', 'asking', ...Array.from({ length: 17 }, () => 'plain')];

/** The memory of a cluster's processes over 100,000 runs. It fails if any of them keeps growing. */
export async function memory(): Promise<void> {
  const ledger = createLedger();
  const { project, close } = await openRig(
    {
      workflows: ['workflows'],
      mcp_servers: { tools: ledger.stdio, limited: { ...ledger.stdio, max_concurrent: 50 } },
      limits: { requests_per_second: 100_000 },
    },
    { redis: await startRedis(), env: { BELAY_LOG_LEVEL: 'warn' } },
  );
  try {
    for (const [id, first] of Object.entries(FIRST_STEPS)) {
      const steps = [
        { id: 'first', ...first, output: 'got', next: 'second' },
        { id: 'second', ...call('tools', '$got.value'), output: 'got', next: 'end' },
        { id: 'end', type: 'end', result: '$got' },
      ];
      await project.write(`workflows/${id}.json`, { id, name: id, steps });
    }
    await project.write('probe.mjs', PROBE);
    const env = { NODE_OPTIONS: '--expose-gc --import ./probe.mjs' };
    const servers = await Promise.all(ROLES.map((role) => project.serve(role, env)));
    const api = new HttpApi(servers[0]?.url ?? '');
    console.log(`\nMemory in MB, live after a collection (and resident), of the ${ROLES.join(', ')}`);
    const rounds: number[][] = [];
    for (let round = 1; round <= ROUNDS; round++) {
      await drive(RUNS_PER_ROUND, 64, (n) => runOne(api, n));
      const resident = servers.map(({ process }) => memoryMb(process.pid));
      const live = await Promise.all(servers.map(({ process }) => liveMb(process, round)));
      const columns = live.map((mb, index) => `${figure(mb, 1)} (${figure(resident[index] ?? 0)})`.padStart(14));
      console.log(`  ${figure(round * RUNS_PER_ROUND).padStart(7)} runs${columns.join('')}`);
      rounds.push(live);
    }
    await api.close();
    const grown = ROLES.filter((_, n) => {
      const own = rounds.map((live) => live[n] ?? 0);
      return (own.at(-1) ?? 0) - Math.min(...own) > MOST_GROWTH_MB;
    });
    if (grown.length > 0) throw new Error(`The ${grown.join(' and the ')} grew by more than ${MOST_GROWTH_MB} MB.`);
  } finally {
    await close();
    await ledger.dispose();
  }
}

interface Run {
  readonly id: string;
  readonly status: string;
  readonly output: { readonly value: unknown } | null;
}

async function runOne(api: HttpApi, value: number): Promise<void> {
  let run = await api.send<Run>('POST', '/runs?wait=60', { workflow_id: MIX[value % MIX.length], input: { value } });
  if (run.status === 'waiting') {
    const [item] = await api.send<{ id: string }[]>('GET', `/work-items?run_id=${run.id}`);
    await api.send('POST', `/work-items/${item?.id}/complete`, { output: { value } });
    run = await api.send<Run>('GET', `/runs/${run.id}?wait=60`);
  }
  if (run.output?.value !== value) throw new Error(`A run went wrong: ${JSON.stringify(run)}`);
}

async function liveMb(process: BelayProcess, round: number): Promise<number> {
  process.signal('SIGUSR2');
  const [, bytes] = await process.printed(new RegExp(`Live memory ${round}: (\\d+) bytes`));
  return Number(bytes) / 2 ** 20;
}
