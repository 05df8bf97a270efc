import { expect, test } from 'vitest';
import { readSnapshot, writeSnapshot } from '../../src/index.ts';
import { ERROR } from '../outcomes.ts';
import { answer, asking, calling, finish, runJob } from './run-guide.ts';

const together = (steps: string, most = 10, input = {}) =>
  runJob(steps, { strategy: `{ parallel: true, max_concurrent: ${most} }`, input });

test.each([1, 2, 3, 5])('steps and the rounds of their loops share max_concurrent %i, across snapshots', (most) => {
  const loop = (tool: string) => `{ tool: ${tool}, loop: { over: input.list }, with: { n: "\${item}" } }`;
  const run = together(` [${loop('a')}, ${loop('b')}, { tool: c }]`, most, { list: [1, 2, 3, 4] });
  const widths = [];
  while (run.inFlight.length > 0) {
    widths.push(run.inFlight.length);
    run.state = readSnapshot(writeSnapshot(run.state));
    const path = run.inFlight.at(widths.length % 2 ? -1 : 0);
    run.finish(path, run.sent.find((call) => call.path === path)?.arguments.n ?? 'c');
  }
  expect(Math.max(...widths)).toBe(most);
  expect(JSON.stringify(run.output)).toBe('{"steps":{"a":[1,2,3,4],"b":[1,2,3,4],"c":"c"},"result":"c"}');
});

test('a step waits for those that it references, and for no other', () => {
  const run = together(`
      - { tool: a }
      - { tool: b }
      - { tool: c, with: { x: "\${previous}" } }
      - { tool: d, loop: { over: steps.a }, with: { x: "\${item}" } }`);
  expect(calling(run)).toEqual(['a', 'b']);
  finish(run, 'b', 'from b');
  expect(finish(run, 'c')).toEqual({ x: 'from b' });
  finish(run, 'a', [1, 2]);
  expect(calling(run)).toEqual(['d', 'd']);
});

test.each([
  ['an action', 'action: evaluate', 'x', 1],
  ['a gated step', 'tool: x, requires_approval: true', 'x', { approved: true }],
  ['a loop over a judgement', 'tool: x, loop: { over: unheard_of }', 'x:over', [1]],
  ['a loop over a missing input', 'tool: x, loop: { over: input.list }', 'x:over', [1]],
  ['a step that lacks an argument', 'tool: load', 'x:arguments', { file: 'f' }],
  ['a poll', 'tool: x, loop: { until: done }', null, null],
])('%s waits for all before it and holds back all after it', (_, step, item, output) => {
  const run = together(` [{ tool: a }, { tool: b }, { name: X, ${step} }, { tool: c }, { tool: d }]`);
  finish(run, 'b');
  expect([calling(run), asking(run)]).toEqual([['a'], []]);
  finish(run, 'a');
  if (item) {
    expect([calling(run), run.status]).toEqual([[], 'waiting']);
    answer(run, item, output);
  }
  if (step.startsWith('tool')) {
    expect(calling(run)).toEqual(['x']);
    finish(run, 'x', { done: true });
  }
  expect(calling(run)).toEqual(['c', 'd']);
});

test('no call starts while a check turns out to need a judgement', () => {
  const run = together(` [{ tool: a, validation: { check: ok } }, { tool: b }, { tool: c }]`, 2);
  finish(run, 'a', {});
  finish(run, 'b');
  expect([calling(run), run.status]).toEqual([[], 'waiting']);
  answer(run, 'a:check', true);
  expect(calling(run)).toEqual(['c']);
});

test('the latest result skips a dropped one', () => {
  const run = together(`
      - { tool: a }
      - { tool: b, validation: { check: ok, on_fail: skip } }
      - { tool: c, with: { x: "\${previous}" } }`);
  finish(run, 'b', { ok: false });
  finish(run, 'a', 'from a');
  expect(finish(run, 'c')).toEqual({ x: 'from a' });
});

test('after a failure no new step starts', () => {
  const run = together(' [{ tool: a }, { tool: b }, { tool: c }]', 2);
  run.endCall(run.inFlight[0], ERROR);
  finish(run, 'b');
  expect([run.error?.step, run.sent.map(({ step }) => step)]).toEqual(['a', ['guide:tools', 'a', 'b']]);
});

test('a cancel starts none of the rounds that were waiting for their turn', () => {
  const run = together(' [{ tool: a, loop: { over: [1, 2] } }, { tool: b, loop: { over: [1, 2] } }]', 2);
  run.cancel();
  run.pass(10_000);
  expect([run.status, run.sent.length]).toEqual(['cancelled', 3]);
});
