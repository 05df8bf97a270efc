import { writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { figure } from '../measure.ts';
import { memoryMb } from '../usage.ts';
import { startBelay } from './belay.ts';
import { barChart } from './chart.ts';
import { fillDatabase } from './fill-database.ts';
import { installPeers, startBare, startDbos, startRestate } from './others.ts';
import { compare, round } from './rounds.ts';
import { CHAINS, fanOut, LARGE_RESULTS, LONG_CALLS, ONE_CHAIN, slowChains } from './workloads.ts';

const CHART = new URL('../../../docs/images/throughput.svg', import.meta.url);

export async function peers(): Promise<void> {
  installPeers();
  await using belay = await startBelay({ name: 'Belay', redis: true });
  await using withoutRedis = await startBelay({ name: 'Belay without Redis', redis: false });
  await using cluster = await startBelay({ name: 'Belay as a cluster', redis: true, workers: 1 });
  await using restate = await startRestate();
  await using dbos = await startDbos();
  await using bare = await startBare();
  const all = [belay, withoutRedis, cluster, restate, dbos, bare];
  const durable = (await compare(all, CHAINS)).filter(({ name }) => name !== bare.name);
  await writeFile(CHART, barChart(`Steps a second. ${CHAINS.title}`, durable));
  for (const workload of [ONE_CHAIN, slowChains(64), LARGE_RESULTS]) await compare(all, workload);
  await compare(all, fanOut(1000), { name: 'Belay, on 10,000', contender: belay, workload: fanOut(10_000) });
}

export async function stored(): Promise<void> {
  await using empty = await startBelay({ name: 'Empty', redis: true });
  await using full = await startBelay({ name: 'A million steps stored', redis: true });
  await full.run({ ...CHAINS.shape, value: 0 });
  await fillDatabase(full.databaseUrl, 1_000_000);
  await compare([empty, full], CHAINS);
}

export async function workers(): Promise<void> {
  await using one = await startBelay({ name: 'One worker of 32 runs', redis: true, workers: 1, maxRuns: 32 });
  await using two = await startBelay({ name: 'Two workers of 32 runs', redis: true, workers: 2, maxRuns: 32 });
  await compare([one, two], { ...slowChains(128), roundSeconds: 12 });
}

export async function inflight(): Promise<void> {
  await using cluster = await startBelay({ name: 'Belay', redis: true, workers: 1 });
  const database = new pg.Client(cluster.databaseUrl);
  await database.connect();
  const [, leased] = await Promise.all([
    round(cluster, LONG_CALLS, 40),
    sleep(18_000).then(() => database.query("SELECT FROM runs WHERE state = 'leased'")),
  ]).finally(() => database.end());
  const most = Math.max(...cluster.workerPids.map((pid) => memoryMb(pid, 'VmHWM')));
  console.log(
    `\n${LONG_CALLS.title}\n  one worker held ${figure(leased.rowCount ?? 0)} runs, in ${figure(most)} MB at most`,
  );
}
