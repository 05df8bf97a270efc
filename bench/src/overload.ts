import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveOnLoopback } from '@belay/testkit';
import { HttpApi } from './http-api.ts';
import { figure } from './measure.ts';
import { openRig } from './rig.ts';
import { memoryMb } from './usage.ts';

const MOST_MB = 1024;
const LARGE = Buffer.from(JSON.stringify({ text: 'x'.repeat(10_000_000) }));

const call = (id: string, method: string) => ({ id, type: 'call', service: 'Far', method, output: id });
const END = { id: 'end', type: 'end', result: null };
const inTurn = (...steps: { id: string }[]) =>
  [...steps, END].map((step, n, all) => Object.assign({ next: all[n + 1]?.id }, step));

const WIDTH = 10_000;
const FAN_OUT = {
  id: 'fan',
  type: 'loop',
  over: '$input.items',
  max: WIDTH,
  concurrency: WIDTH,
  do: [call('one', 'slow')],
};
const LOADS = [
  { what: '200 runs, each with a result of 10 MB', runs: 200, steps: inTurn(call('first', 'large')) },
  {
    what: 'the same, each then making a call of 1 s',
    runs: 200,
    steps: inTurn(call('first', 'large'), call('second', 'slow')),
  },
  { what: 'one fan-out of 10,000 calls of 1 s', runs: 1, steps: inTurn(FAN_OUT), items: WIDTH },
];

/** `belay up` with default settings, under loads that are all launched at once and would not fit it all at once. */
export async function overload(): Promise<void> {
  console.log('\nOverload of belay up, by calls to an HTTP service');
  for (const load of LOADS) await measure(load);
}

async function measure({ what, runs, steps, items = 0 }: (typeof LOADS)[number]): Promise<void> {
  const calls = { open: 0, most: 0 };
  const service = await serveOnLoopback(async (request, response) => {
    calls.most = Math.max(calls.most, ++calls.open);
    // Even a large result takes a second, so that all the calls are sent before the size of any is known.
    await Promise.all([json(request), sleep(1000)]);
    response.once('close', () => calls.open--).end(request.url === '/large' ? LARGE : '{}');
  });
  const { project, close } = await openRig({ services: { Far: { url: service.url } } });
  try {
    const server = await project.serve('up');
    const api = new HttpApi(server.url);
    const request = {
      workflow: { id: 'load', name: 'Load', steps },
      input: { items: Array.from({ length: items }, () => 0) },
    };
    const began = performance.now();
    const ended = await Promise.all(
      Array.from({ length: runs }, async () => {
        const { id } = await api.send('POST', '/runs?steps=false', request);
        for (let waits = 0; waits < 10; waits++) {
          const { status } = await api.send('GET', `/runs/${id}?wait=60&steps=false`);
          if (status !== 'queued' && status !== 'running') return status;
        }
        return 'running';
      }),
    );
    const [seconds, peak] = [(performance.now() - began) / 1000, memoryMb(server.process.pid, 'VmHWM')];
    await api.close();
    const other = ended.find((status) => status !== 'completed');
    if (other) throw new Error(`A run is ${other} after: ${what}.\n${server.process.stderr.slice(-2000)}`);
    const miss = peak > MOST_MB ? `, which misses the target of ${figure(MOST_MB)} MB` : '';
    if (miss) process.exitCode = 1;
    console.log(
      `  ${what.padEnd(44)}${figure(seconds, 1).padStart(6)} s, at most ${figure(calls.most)} calls at once, ${figure(peak)} MB${miss}`,
    );
  } finally {
    await close();
    service.close();
  }
}
