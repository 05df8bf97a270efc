// Puts the same kills to each engine, and counts at the tool what came of them.
import { setTimeout as sleep } from 'node:timers/promises';
import { installPeers } from '../compare/others.ts';
import { KEYED, RECONCILED, startBelay } from './belay.ts';
import { type Engine, PARTS } from './order.ts';
import { type PaymentsServer, startPaymentsServer } from './payments-server.ts';
import { startDbos, startRestate } from './peers.ts';

const RUNS = 50;
/** The engine is killed when the tool holds every run's call for one of these parts. */
const KILLED_AT = [2, 4];
/** How long the runs get to reach the next kill, or their end. */
const PATIENCE_MS = 60_000;
const COLUMNS = ['calls cut', 'repeated', 'missing', 'runs lost', 'people asked'];

interface Row {
  readonly how: string;
  readonly honoursKeys: boolean;
  readonly start: (server: PaymentsServer) => Promise<Engine>;
}

function peerRows(how: string, honoursKeys: boolean, looksFirst: boolean): Row[] {
  return [startDbos, startRestate].map((start) => ({
    how,
    honoursKeys,
    start: ({ command }) => start({ server: command, looksFirst }),
  }));
}

const ROWS: readonly Row[] = [
  { how: 'with reconcile', honoursKeys: false, start: (server) => startBelay(server, RECONCILED) },
  { how: 'as it comes', honoursKeys: false, start: (server) => startBelay(server, {}) },
  ...peerRows('as it comes', false, false),
  ...peerRows('with a lookup in each step', false, true),
  { how: 'with idempotency_argument', honoursKeys: true, start: (server) => startBelay(server, KEYED) },
  ...peerRows('as it comes', true, false),
];

export async function duplicates(): Promise<void> {
  installPeers();
  console.log(`\nDuplicates: ${RUNS} runs of ${PARTS.length} payments, and ${KILLED_AT.length} kills`);
  for (const honoursKeys of [false, true]) {
    printLine(`The tool ${honoursKeys ? 'honours' : 'ignores'} keys`, COLUMNS);
    for (const row of ROWS) if (row.honoursKeys === honoursKeys) await measure(row);
  }
}

async function measure({ how, honoursKeys, start }: Row): Promise<void> {
  using server = await startPaymentsServer(honoursKeys, KILLED_AT);
  await using engine = await start(server);
  const orders = Array.from({ length: RUNS }, (_, n) => `order-${n}`);
  let asked = 0;
  const until = async (isDone: () => boolean | Promise<boolean>) => {
    const deadline = performance.now() + PATIENCE_MS;
    while (!(await isDone()) && performance.now() < deadline) {
      asked += (await engine.answerQuestions?.()) ?? 0;
      await sleep(100);
    }
  };

  await Promise.all(orders.map((order) => engine.launch(order)));
  let cut = 0;
  for (const part of KILLED_AT) {
    await until(() => server.heldCalls(part) === RUNS);
    cut += server.heldCalls(part);
    await engine.crash();
  }
  const results = new Map<string, readonly number[]>();
  await until(async () => {
    for (const order of orders) {
      const receipts = results.get(order) ?? (await engine.receipts(order));
      if (receipts) results.set(order, receipts);
    }
    return results.size === RUNS;
  });

  const paid = (order: string, part: number) => server.paymentsOf(order).filter((payment) => payment.part === part);
  const effects = orders.flatMap((order) => PARTS.map((part) => paid(order, part).length));
  const repeated = effects.reduce((sum, count) => sum + Math.max(count - 1, 0), 0);
  const missing = effects.filter((count) => count === 0).length;
  const hasTrueReceipts = (order: string) =>
    PARTS.every((part, index) => paid(order, part).some(({ receipt }) => receipt === results.get(order)?.[index]));
  const lost = orders.filter((order) => !hasTrueReceipts(order)).length;
  printLine(`  ${engine.name} ${how}`, [cut, repeated, missing, lost, asked]);
  if (cut !== RUNS * KILLED_AT.length) {
    console.log('    Some runs did not reach a kill in time, so this row cannot be compared with the others.');
    process.exitCode = 1;
  }
}

function printLine(title: string, cells: readonly (string | number)[]): void {
  console.log(`  ${title.padEnd(44)}${cells.map((cell) => String(cell).padStart(14)).join('')}`);
}
