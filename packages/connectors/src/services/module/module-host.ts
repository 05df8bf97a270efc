/**
 * The program of a module's process: it loads one module, and runs the calls that the worker sends. To start fast, and
 * to run from source too, it and its imports take nothing but types from Belay's other packages.
 */
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { pathToFileURL } from 'node:url';
import type { JsonObject } from '@belay/workflow-model';
import { answerOfReturn, answerOfThrow, describe } from './answers.ts';
import { type Answer, type ModuleCall, REPORTS_FD, REQUESTS_FD, type Report, type Request } from './messages.ts';

type Method = (args: JsonObject, context: { idempotencyKey: string; signal: AbortSignal; runId: string }) => unknown;

// Taken now, since a module may replace the globals.
const exit = process.exit.bind(process);
const soon = setImmediate;

const requests = new Socket({ fd: REQUESTS_FD, writable: false });
const calls = new Map<number, AbortController>();
let methods = new Map<string, Method>();
let resultBytes = 0;

/** The write blocks, so a report that has been made is never lost to an exit or a crash that follows. */
function report(message: Report): void {
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  try {
    for (let written = 0; written < line.length; ) written += writeSync(REPORTS_FD, line, written);
  } catch {
    exit(1);
  }
}

function take(request: Request): void {
  switch (request.kind) {
    case 'load':
      resultBytes = request.resultBytes;
      return void load(request.path);
    case 'call':
      calls.set(request.id, new AbortController());
      // In a turn of its own, so that a call which ends at once is answered before the next one can crash or block.
      return void soon(() => void run(request.id, request));
    case 'abort':
      calls.get(request.id)?.abort();
      calls.delete(request.id);
      // Deferred, since what the module does on the signal may itself block.
      return void soon(() => report({ kind: 'aborted', id: request.id }));
  }
}

async function load(path: string): Promise<void> {
  try {
    const exported: { readonly default?: unknown } = await import(pathToFileURL(path).href);
    methods = new Map([...functionsOf(exported.default), ...functionsOf(exported)]);
    // Deferred, so that a rejection which the module left unhandled as it loaded is reported first.
    soon(() => report({ kind: 'loaded', methods: [...methods.keys()] }));
  } catch (error) {
    report({ kind: 'load_failed', problem: describe(error) });
  }
}

function functionsOf(holder: unknown): [string, Method][] {
  if (holder === null || (typeof holder !== 'object' && typeof holder !== 'function')) return [];
  return Object.entries(holder).flatMap(([name, value]: [string, unknown]): [string, Method][] =>
    // Node adds the export "module.exports" to every CommonJS module.
    typeof value === 'function' && name !== 'module.exports' ? [[name, value.bind(holder)]] : [],
  );
}

async function run(id: number, { method, args, idempotencyKey, runId }: ModuleCall): Promise<void> {
  const signal = calls.get(id)?.signal;
  if (!signal) return;
  report({ kind: 'began', id });
  let answer: Answer;
  try {
    answer = answerOfReturn(await methods.get(method)?.(args, { idempotencyKey, signal, runId }), resultBytes);
  } catch (error) {
    answer = answerOfThrow(error);
  }
  if (calls.delete(id)) report({ kind: 'answered', id, answer });
}

/**
 * The worker sends no more calls after this report, and ends the process when those in flight are done. If they wait
 * for something that can no longer happen, Node finds nothing left to do and exits, so they need not time out.
 */
function retire(why: Report): void {
  report(why);
  requests.unref();
}

const onStray = (error: unknown) =>
  retire({ kind: 'stray_error', problem: describe(error), stack: describe(error, 'stack') });
// A module that listens for these itself has chosen to handle them.
for (const event of ['uncaughtException', 'unhandledRejection'])
  process.on(event, (error: unknown) => process.listenerCount(event) === 1 && onStray(error));
// A service manager signals every process at once, and the worker's drain must still see its calls finish.
process.on('SIGTERM', () => retire({ kind: 'asked_to_stop' }));

let unfinished = '';
requests.setEncoding('utf8').on('data', (chunk: string) => {
  const lines = chunk.split('\n');
  lines[0] = unfinished + (lines[0] ?? '');
  unfinished = lines.pop() ?? '';
  for (const line of lines) {
    const request: Request = JSON.parse(line);
    take(request);
  }
});
requests.on('error', () => exit(1)).on('end', () => soon(() => exit(0)));
