import { setTimeout as sleep } from 'node:timers/promises';
import { compileWorkflow } from '@belay/workflow-model';
import { drive, figure, median } from './measure.ts';
import { idleCpu, memoryMb } from './usage.ts';
import { withBelay } from './with-belay.ts';

const SIZES = [1000, 10_000];
const WAITING_RUNS = 10_000;

/** Each node of the chain refers to the first, which is the hardest case for the check of ancestors. */
export async function validation(): Promise<void> {
  console.log('\nValidating a chain of nodes, median of 9');
  for (const length of SIZES) {
    const nodes = Array.from({ length }, (_, n) => ({
      id: `n${n}`,
      mcp_server: 's',
      tool: 't',
      params: { a: n === 0 ? 1 : '${n0.a}' },
    }));
    const source = JSON.stringify({
      name: 'Chain',
      nodes,
      edges: nodes.slice(1).map(({ id }, n) => ({ source: `n${n}`, target: id })),
    });
    const { latencies } = await drive(19, 1, async () => {
      if (!compileWorkflow(source).plan) throw new Error('The chain did not compile.');
    });
    console.log(`  ${figure(length).padStart(6)} nodes: ${figure(median(latencies.slice(10)))} ms`);
  }
}

export async function loops(): Promise<void> {
  const body = { id: 'each', type: 'mcp', server: 'tools', tool: 'noop', arguments: { value: '$item' } };
  const loop = { id: 'all', type: 'loop', over: '$input.list', max: 10_000, do: [body], output: 'all', next: 'end' };
  const workflow = { id: 'loop', name: 'Loop', steps: [loop, { id: 'end', type: 'end', result: { all: '$all' } }] };
  console.log('\nA loop of calls, one at a time, each size on a new server');
  for (const length of SIZES) {
    await withBelay(async ({ api, server, count }) => {
      const run = (rounds: number) =>
        api.send<{ id: string; output: { all: unknown[] } }>('POST', '/runs?wait=240', {
          workflow,
          input: { list: Array.from({ length: rounds }, (_, n) => n) },
        });
      await run(300);
      const began = performance.now();
      const { id, output } = await run(length);
      const seconds = (performance.now() - began) / 1000;
      if (output.all.length !== length) throw new Error('The loop did not run every round.');
      const bytes = await count(`SELECT sum(length(events) + length(records)) FROM journal WHERE run_id = '${id}'`);
      const memory = figure(memoryMb(server.process.pid, 'VmHWM'));
      console.log(
        `  ${figure(length).padStart(6)} calls: ${figure(seconds, 1)} s, journal ${figure(bytes / 1e6, 2)} MB, peak memory ${memory} MB`,
      );
    });
  }
}

export async function waiting(): Promise<void> {
  const waits = [
    { id: 'ask', type: 'approval', prompt: 'Go on?' },
    { id: 'nap', type: 'sleep', duration: '1 day' },
  ];
  await withBelay(async ({ api, server, count }) => {
    const before = await idleCpu(server.process.pid);
    await drive(WAITING_RUNS, 16, async (n) => {
      await api.send('POST', '/runs', { workflow: { id: 'wait', name: 'Wait', steps: [waits[n % 2]] } });
      // This keeps the launches under one key's rate limit.
      await sleep(10);
    });
    const parked = () => count("SELECT count(*) FROM runs WHERE state = 'parked'");
    for (let waited = 0; (await parked()) < WAITING_RUNS; waited++) {
      if (waited === 240) throw new Error('Not every run was parked.');
      await sleep(500);
    }
    const after = await idleCpu(server.process.pid);
    console.log(`\n${figure(WAITING_RUNS)} runs, half waiting for an approval and half asleep`);
    console.log(`  idle CPU ${figure(before, 1)}% of a core before, and ${figure(after, 1)}% with them`);
  });
}
