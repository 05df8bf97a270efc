import { setImmediate } from 'node:timers/promises';
import { compileWorkflow, DEFAULT_DOCUMENT_LIMITS } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { NO_SETTINGS } from '../../../cases/test/no-settings.ts';
import { PlanCache } from '../plans/plan-cache.ts';
import { DocumentWork, threadLimitsFor } from './document-work.ts';

const USUAL = threadLimitsFor(DEFAULT_DOCUMENT_LIMITS);
const work = new DocumentWork();
const ending = (result) => `name: x\nsteps:\n  - { id: a, type: end, result: ${result} }\n`;
const asking = (schema) => JSON.stringify({ name: 'x', steps: [{ id: 'a', type: 'halt', reason: 'Why?', schema }] });
const aliases = [1, 2, 3, 4].map((n) => `&a${n} [${`*a${n - 1}, `.repeat(10)}]`).join(', ');

/** A test that goes on until it is stopped. */
const ENDLESS = {
  source: JSON.stringify({ name: 'x', steps: [{ id: 'a', type: 'mcp', server: 's', tool: 't', next: 'a' }] }),
  cases: [{ name: 'loops', mocks: { a: { result: 1 } } }],
  settings: { ...NO_SETTINGS, limits: { ...NO_SETTINGS.limits, activations: 1e12, runBytes: 1e15 } },
};

/** Work that is done on the event loop has ended before the loop's next turn. */
const isInline = (job) => Promise.race([job.then(() => true), setImmediate(false)]);

test('a small document is compiled at once', async () => {
  expect(await isInline(work.run('a', 'compile', { source: ending('[1, 2]') }))).toBe(true);
});

test.each([
  ['a large document', ending('x'.repeat(40_000))],
  ['a large document as bytes', Buffer.from(ending('é'.repeat(40_000)))],
  ['a large document with errors', `${ending('x'.repeat(40_000))}name: y\n`],
  ['a small one with many values', ending(`[${'1,'.repeat(5000)}]`)],
  ['a small one whose aliases expand', ending(`[&a0 x, ${aliases}]`)],
  ['a small one with a costly schema', asking({ type: 'string', pattern: 'a{1000}'.repeat(40) })],
])('the event loop goes on while %s is compiled, with the same result', async (_, source) => {
  const job = work.run('a', 'compile', { source });
  expect(await isInline(job)).toBe(false);
  const { plan, errors, warnings } = compileWorkflow(source);
  expect(await job).toMatchObject(JSON.parse(JSON.stringify({ plan, errors, warnings })));
});

test('a refusal in a thread keeps its code and its diagnostics', async () => {
  const job = work.runInThread('a', 'test', { ...ENDLESS, source: 'name: [' }, { size: 0 });
  await expect(job).rejects.toMatchObject({ code: 'invalid_workflow', diagnostics: [{ code: 'syntax_error' }] });
});

test('a job that passes its time is stopped', async () => {
  const job = new DocumentWork({ ...USUAL, timeLimitMs: 100 }).runInThread('a', 'test', ENDLESS, { size: 0 });
  await expect(job).rejects.toMatchObject({ code: 'too_costly', message: expect.stringContaining('0.1 seconds') });
});

test('a job that passes its memory is stopped, and the next one is done', async () => {
  const small = new DocumentWork({ ...USUAL, heapMib: 48, idleMs: 0 });
  await expect(small.run('a', 'compile', { source: ending(`[${'{},'.repeat(490_000)}]`) })).rejects.toMatchObject({
    code: 'too_costly',
    message: expect.stringContaining('48 MiB of memory'),
  });
  expect((await small.run('a', 'compile', { source: ending('x'.repeat(40_000)) })).errors).toEqual([]);
});

test('a namespace that fills the queue is refused, and another is still served', async () => {
  const few = new DocumentWork({ ...USUAL, threads: 2, queueBytes: 4 * 1024 * 1024, idleMs: 0 });
  const stop = new AbortController();
  const loop = () => few.runInThread('greedy', 'test', ENDLESS, { size: 0, signal: stop.signal });
  const loops = Promise.allSettled([loop(), loop(), loop()]);
  await expect(loop()).rejects.toMatchObject({ code: 'server_busy' });
  const large = { source: ending('x'.repeat(40_000)) };
  expect((await few.run('other', 'compile', large)).errors).toEqual([]);
  stop.abort();
  expect(await loops).toMatchObject(Array.from({ length: 3 }, () => ({ reason: { name: 'AbortError' } })));
  expect((await few.run('greedy', 'compile', large)).errors).toEqual([]);
});

test('a workflow that an earlier version saved is compiled again, whatever the limit on values', async () => {
  const source = JSON.stringify({ name: 'x', steps: [{ id: 'a', type: 'end', result: Array(500_001).fill(1) }] });
  const store = { read: async () => '{}', source: async () => JSON.stringify(source), save: async () => undefined };
  expect((await new PlanCache(store, work).forNewRun('a', 'hash')).plan.name).toBe('x');
});

test('a workflow that was saved before missing values failed gets that rule for new runs, despite an idle key', async () => {
  const source = 'name: x\nbudget: 5\nsteps: [{id: a, type: assign, set: {n: $input.totl}}]';
  const store = {
    read: async () => '{"semantics":2}',
    source: async () => JSON.stringify(source),
    save: async () => undefined,
  };
  const { plan } = await new PlanCache(store, work).forNewRun('a', 'hash');
  expect(plan.root).toMatchObject({ nodes: [{ block: { assignments: [['n', { missing: 'fail' }]] } }] });
});
