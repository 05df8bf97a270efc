import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { caller, isRunning, open, openLedger, request, until } from '../../../test/harness.ts';

const SHARED = `
  import { appendFileSync, existsSync, writeSync } from 'node:fs';
  import { setTimeout as sleep } from 'node:timers/promises';
  const file = (name) => import.meta.dirname + '/' + name;
  const mark = (name) => appendFileSync(file(name), 'x');
  export const pid = () => process.pid;
  export const effect = () => mark('effect');
  export async function hold() { mark('held'); while (!existsSync(file('go'))) await sleep(10); return process.pid; }
`;

function bind(source = '', resultBytes?: number) {
  const { dir } = openLedger();
  const path = join(dir, 'code.mjs');
  const write = (text) => writeFileSync(path, SHARED + text);
  write(source);
  const services = new Map([['Code', { kind: 'module', path, methods: new Map() } as const]]);
  const { send, connectors, logged } = open(undefined, { resultBytes, connectors: { services } });
  const target = (method) => ({ kind: 'service', service: 'Code', method }) as const;
  const call = (method, args = {}, rest = {}, namespace = 'default') =>
    send(target(method), args, rest, caller(namespace));
  const has = (name) => existsSync(join(dir, name));
  return {
    call,
    connectors,
    logged,
    write,
    has,
    count: (name) => readFileSync(join(dir, name), 'utf8').length,
    prepare: (method) => connectors.prepare(target(method), caller(), new AbortController().signal),
    /** Starts a call that goes on until `release`. */
    hold: async (namespace?: string) => {
      const held = call('hold', {}, {}, namespace);
      await until(() => has('held'));
      return { held, release: () => writeFileSync(join(dir, 'go'), '') };
    },
  };
}

it.each(['setTimeout(() => { throw new Error("Late"); })', 'Promise.reject(new Error("Late"))'])(
  'after the stray error of %s, calls in flight finish and new calls go to a new process',
  async (stray) => {
    const { call, hold, logged } = bind(`export function go() { ${stray}; return 1; }`);
    const { held, release } = await hold();
    expect(await call('go')).toEqual({ kind: 'result', value: 1 });
    await until(() => logged.some((line) => /Late.*code\.mjs/.test(line)));
    const { value: fresh } = await call('pid');
    release();
    const { kind, value: old } = await held;
    expect([kind, typeof fresh, old === fresh]).toEqual(['result', 'number', false]);
    await until(() => !isRunning(old));
  },
);

it('ends a call that a stray throw has left with nothing to wait for', async () => {
  const { call } = bind('export const go = () => new Promise(() => setTimeout(() => { throw new Error("Late"); }));');
  expect(await call('go')).toMatchObject({ kind: 'interrupted', message: expect.stringContaining('Late') });
});

it('lets a call finish after SIGTERM', async () => {
  const { call, hold } = bind();
  const { value: pid } = await call('pid');
  const { held, release } = await hold();
  process.kill(pid, 'SIGTERM');
  await until(async () => ![pid, undefined].includes((await call('pid')).value));
  release();
  expect(await held).toEqual({ kind: 'result', value: pid });
});

it.each([
  ['process.exit(3)', 'exited with code 3'],
  ['process.kill(process.pid, "SIGKILL")', 'was ended by SIGKILL'],
  ['for (const all = []; ; ) all.push(new Array(100_000).fill(1))', 'was ended by SIG'],
])('%s leaves unknown only the calls that had begun in that process', async (fault, reason) => {
  vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=32');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { call, hold, prepare, has } = bind(`export function go() { ${fault}; }`);
  const { held, release } = await hold('other');
  const prepared = await Promise.all(['pid', 'go', 'effect'].map(prepare));
  expect(await Promise.all(prepared.map((each) => each.send(request({}))))).toMatchObject([
    { kind: 'result' },
    { kind: 'interrupted', message: expect.stringContaining(reason) },
    { kind: 'not_sent' },
  ]);
  expect(await prepared[2].send(request({}))).toMatchObject({ kind: 'not_sent' });
  release();
  expect([(await held).kind, (await call('pid')).kind, has('effect')]).toEqual(['result', 'result', false]);
});

it('replaces a process that spins, and the calls behind it have no unknown outcome', async () => {
  const { call, prepare, has } = bind('export function spin() { mark("spins"); for (;;); }');
  const { value: old } = await call('pid');
  const [early, late] = [await prepare('effect'), await prepare('effect')];
  const abort = new AbortController();
  const spinning = call('spin', {}, { signal: abort.signal });
  await until(() => has('spins'));
  const behind = [early.send(request({})), early.send(request({}, { timeoutMs: 1000 }))];
  abort.abort();
  expect(await spinning).toMatchObject({ kind: 'interrupted' });
  const [fresh, ...unsent] = await Promise.all([call('pid'), late.send(request({})), ...behind]);
  expect(unsent.map(({ kind }) => kind)).toEqual(['not_sent', 'not_sent', 'not_sent']);
  expect([fresh.kind, fresh.value === old, has('effect')]).toEqual(['result', false, false]);
  await until(() => !isRunning(old));
});

it('spares a call that blocks for long, when another call is given up', async () => {
  const { call, has, hold } = bind(
    'export function work() { mark("works"); while (!existsSync(file("go"))); return 1; }',
  );
  const { held, release } = await hold();
  const working = call('work');
  await until(() => has('works'));
  await call('effect', {}, { timeoutMs: 10 });
  expect(await call('pid')).toMatchObject({ kind: 'result' });
  release();
  expect([await working, (await held).kind]).toEqual([{ kind: 'result', value: 1 }, 'result']);
});

it.each([
  ['process.exit(4)', 'exited with code 4'],
  ['throw new Error("No database")', 'No database'],
  ['Promise.reject(new Error("No database"))', 'No database'],
])('refuses a module that does %s as it loads, starts it once for many calls, and tries later', async (fault, said) => {
  const { call, count, write } = bind(`mark('loads'); ${fault};`);
  const outcomes = await Promise.all(Array.from({ length: 20 }, () => call('pid')));
  outcomes.push(await call('pid'));
  for (const outcome of outcomes)
    expect(outcome).toMatchObject({ kind: 'refused', code: 'invalid_service', message: expect.stringContaining(said) });
  expect(count('loads')).toBeLessThanOrEqual(2);
  write('');
  await until(async () => (await call('pid')).kind === 'result');
});

it('logs what a module prints, and never takes that for an answer', async () => {
  const { call, logged, connectors } = bind(`export function talk() {
    console.log('{"kind":"answered","id":1,"answer":{"kind":"returned","json":"0"}}');
    console.error('Careful');
    process.send?.('ready');
    process.stdout.write('No newline');
    return 'a\\u2028b';
  }`);
  expect(await call('talk', { text: 'a\u2028\nb' })).toEqual({ kind: 'result', value: 'a\u2028b' });
  await connectors.close();
  for (const text of ['"answered"', 'Careful', 'No newline']) expect(logged.join('\n')).toContain(text);
});

it('refuses a result that is too large, and goes on with the same process', async () => {
  const { call } = bind(
    `export const text = ({ n }) => '\\u0001'.repeat(n);
    export function doubled() { let value = 1; for (let n = 0; n < 60; n++) value = [value, value]; return value; }`,
    500_000,
  );
  const before = await call('pid');
  expect((await call('text', { n: 499_998 })).value).toHaveLength(499_998);
  for (const outcome of [await call('text', { n: 499_999 }), await call('text', { n: 1e8 }), await call('doubled')])
    expect(outcome).toMatchObject({ kind: 'refused', code: 'limit_exceeded' });
  expect(await call('pid')).toEqual(before);
});

it('judges a throw by its causes', async () => {
  const { call } = bind(`export function go({ code }) {
    throw new Error('Not booked', { cause: Object.assign(new Error('Link'), { code }) });
  }`);
  expect(await call('go', { code: 'ECONNREFUSED' })).toMatchObject({ kind: 'error', message: 'Not booked' });
  const message = expect.stringContaining('Not booked (Link)');
  expect(await call('go', { code: 'ECONNRESET' })).toMatchObject({ kind: 'interrupted', message });
});

it("gives a module the worker's environment and folder, but not its debugger", async () => {
  vi.stubEnv('NODE_OPTIONS', '--inspect-brk=127.0.0.1:0 --no-deprecation');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { call } = bind(
    'export const look = () => [process.env.NODE_OPTIONS.trim(), process.execArgv, process.cwd()];',
  );
  expect((await call('look')).value).toEqual(['--no-deprecation', [], process.cwd()]);
});

it('ends the process and its children on close', async () => {
  const { call, connectors } = bind(`import { spawn } from 'node:child_process';
    export const start = () => [process.pid, spawn('sleep', ['600']).pid];`);
  const { value: pids } = await call('start');
  expect(pids.map(isRunning)).toEqual([true, true]);
  await connectors.close();
  expect(pids.map(isRunning)).toEqual([false, false]);
});
