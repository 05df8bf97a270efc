import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CallRequest } from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';
import { expect, it } from 'vitest';
import { caller, open, openLedger } from '../../../test/harness.ts';

function bind(source: string, file = 'pricing.mjs') {
  const path = join(openLedger().dir, file);
  writeFileSync(path, source);
  const services = new Map([['Pricing', { kind: 'module', path, methods: new Map() } as const]]);
  const { send } = open(undefined, { connectors: { services } });
  return (method: string, args: JsonObject = {}, rest: Partial<CallRequest> = {}) =>
    send({ kind: 'service', service: 'Pricing', method }, args, rest);
}

it('calls a function with a copy of the arguments, and makes its result JSON', async () => {
  const call = bind(`
    export function quote(args, { idempotencyKey, runId }) {
      args.items.push(2);
      return { ...args, idempotencyKey, runId, at: new Date(0), big: 1n, set: new Set([1]), gone: undefined };
    }
    export function nothing() {}
    export function loop() { const a = {}; a.a = a; return a; }`);
  const args = { items: [1] };
  expect(await call('quote', args)).toEqual({
    kind: 'result',
    value: {
      items: [1, 2],
      idempotencyKey: 'run/step',
      runId: 'run',
      at: '1970-01-01T00:00:00.000Z',
      big: '1',
      set: [1],
    },
  });
  expect(args).toEqual({ items: [1] });
  expect(await call('nothing')).toEqual({ kind: 'result', value: null });
  expect(await call('loop')).toMatchObject({ kind: 'refused', code: 'invalid_result' });
});

it.each([
  ['{ amount: 900 / 0 }', 'Infinity at "amount"'],
  ['[0 / 0]', 'NaN at "0"'],
  ['-1 / 0', '-Infinity'],
  ['[1, undefined]', 'undefined at "1"'],
  ['{ at: new Date("soon") }', 'Invalid Date at "at"'],
  ['{ total() {} }', 'at "total"'],
  ['{ pending: Promise.resolve(1) }', 'at "pending"'],
  ['{ problem: new Error("No") }', 'at "problem"'],
  ['{ bytes: new ArrayBuffer(1) }', 'at "bytes"'],
  ['new Map([[{ a: 1 }, 1], [{ a: 2 }, 2]])', 'Map'],
])('fails a result of %s, which JSON would change', async (value, named) => {
  const outcome = await bind(`export const give = () => (${value});`)('give');
  expect(outcome).toMatchObject({ kind: 'refused', code: 'invalid_result', message: expect.stringContaining(named) });
});

it.each([
  ['counter.mjs', 'export const next'],
  ['counter.cjs', 'exports.next'],
])('gives each namespace an instance of its own of %s', async (file, start) => {
  const path = join(openLedger().dir, file);
  writeFileSync(path, `let count = 0; ${start} = () => ++count;`);
  const services = new Map([['Counter', { kind: 'module', path, methods: new Map() } as const]]);
  const { send } = open(undefined, { connectors: { services } });
  const counts = [];
  for (const namespace of ['a', 'a', 'b'])
    counts.push((await send({ kind: 'service', service: 'Counter', method: 'next' }, {}, {}, caller(namespace))).value);
  expect(counts).toEqual([1, 2, 1]);
});

it.each([
  ['export default', 'pricing.mjs'],
  ['module.exports =', 'pricing.cjs'],
  ['const typed: number = 1; export default', 'pricing.mts'],
])('finds the own functions of the object after %s', async (start, file) => {
  const call = bind(`${start} { rate: 2, quote() { return this.rate; } }`, file);
  expect(await call('quote')).toEqual({ kind: 'result', value: 2 });
  for (const method of ['rate', 'toString', 'constructor']) {
    expect(await call(method)).toMatchObject({ code: 'unknown_method', message: expect.stringContaining(': quote.') });
  }
});

it('fails with what was thrown, and refuses a module that does not load', async () => {
  const call = bind(
    `export function a() { throw new Error('No price'); } export async function b() { throw 'Closed'; }`,
  );
  expect(await call('a')).toEqual({ kind: 'error', code: 'service_error', message: 'No price' });
  expect(await call('b')).toMatchObject({ kind: 'error', message: 'Closed' });
  const message = expect.stringContaining('No database');
  expect(await bind(`throw new Error('No database')`)('a')).toMatchObject({ kind: 'refused', message });
});

it('ends a call that never returns, and signals the function', async () => {
  const call = bind(`
    const signals = [];
    export const hang = (_, { signal }) => new Promise(() => signals.push(signal));
    export const aborted = () => signals.map((signal) => signal.aborted);`);
  // On a busy machine the time may run out before the function begins, and the call is then not made.
  await expect
    .poll(() => call('hang', {}, { timeoutMs: 100 }), { timeout: 30_000 })
    .toMatchObject({ kind: 'timed_out' });
  const abort = new AbortController();
  const hanging = call('hang', {}, { signal: abort.signal });
  await expect.poll(() => call('aborted'), { timeout: 30_000 }).toMatchObject({ value: [true, false] });
  abort.abort();
  expect(await hanging).toMatchObject({ kind: 'interrupted' });
  expect(await call('aborted')).toMatchObject({ value: [true, true] });
});
