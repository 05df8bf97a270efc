import { writeFileSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_KEY } from '@belay/testkit';
import { request } from 'undici';
import { drive, figure } from './measure.ts';
import { memoryMb } from './usage.ts';
import { type Bench, withBelay } from './with-belay.ts';

const RESULT_BYTES = 10_000_000;
const RESULTS = 4;
const STALLED = 50;
const READERS = 200;
const MOST_MB = 1000;

/** The peak memory of `belay up` while clients stall on large results, and while many read one. It fails above 1 GB. */
export async function readers(): Promise<void> {
  console.log('\nPeak resident memory of belay up, with results of 10 MB');
  await measure(`${STALLED} stalled event readers, then one that reads`, RESULTS, async (url, id) => {
    const stalled = Array.from({ length: STALLED }, () => stall(url, `/runs/${id}/events`));
    await sleep(2000);
    await read(`${url}/runs/${id}/events`, RESULTS * RESULT_BYTES);
    for (const socket of stalled) socket.destroy();
  });
  await measure(`${READERS} clients that get a run at once`, 1, (url, id) =>
    drive(READERS, READERS, () => read(`${url}/runs/${id}`, RESULT_BYTES)),
  );
}

function measure(title: string, results: number, load: (url: string, id: string) => Promise<unknown>): Promise<void> {
  return withBelay(async (bench) => {
    const { url, process } = bench.server;
    const id = await runWithResults(bench, results);
    // This resets the kernel's record of the peak, so that making the run does not count.
    writeFileSync(`/proc/${process.pid}/clear_refs`, '5');
    const [before, began] = [memoryMb(process.pid), performance.now()];
    await load(url, id);
    const [peak, seconds] = [memoryMb(process.pid, 'VmHWM'), (performance.now() - began) / 1000];
    console.log(`  ${title}: ${figure(peak)} MB, from ${figure(before)}, in ${figure(seconds)} s`);
    if (peak > MOST_MB) throw new Error(`That is more than ${MOST_MB} MB.`);
  });
}

async function runWithResults({ api }: Bench, count: number): Promise<string> {
  const steps = Array.from({ length: count }, (_, n) => ({
    id: `large${n}`,
    type: 'mcp',
    server: 'tools',
    tool: 'large',
    arguments: { value: RESULT_BYTES },
    next: n + 1 < count ? `large${n + 1}` : undefined,
  }));
  const run = await api.send('POST', '/runs?wait=60', { workflow: { id: 'large', name: 'Large', steps } });
  if (run.status !== 'completed') throw new Error(`The run is ${run.status}.`);
  return run.id;
}

/** Asks, and never reads. */
function stall(url: string, path: string): Socket {
  const { hostname, port, host } = new URL(url);
  const socket = connect(Number(port), hostname).pause();
  socket.write(`GET ${path} HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${ADMIN_KEY}\r\n\r\n`);
  return socket.on('error', () => undefined);
}

async function read(url: string, leastBytes: number): Promise<void> {
  const { body } = await request(url, { headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  let bytes = 0;
  await finished(body.on('data', (chunk: Buffer) => (bytes += chunk.length)));
  if (bytes < leastBytes) throw new Error(`${url} gave only ${bytes} bytes.`);
}
