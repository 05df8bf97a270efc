import { expect, test } from 'vitest';
import { asking, finish, runGuide } from './run-guide.ts';

const USE = '{ tool: use, with: { got: "${steps.fetch}" } }';

test('a job reads the result of the job that it needs, though another job with that slug ran in between', () => {
  const run = runGuide(
    `jobs:
  orders: { steps: [{ tool: fetch }] }
  people: { steps: [{ tool: fetch }] }
  bill: { needs: [orders], steps: [${USE}] }
  all: { needs: [orders, people, bill], steps: [{ tool: end }] }`,
    { job: 'all' },
  );
  finish(run, 'fetch', 'orders');
  finish(run, 'fetch', 'people');
  expect(finish(run, 'use')).toEqual({ got: 'orders' });
});

test.each(['{ tool: fetch }', '{ tool: fetch, loop: { over: input.list } }'])(
  'the output keeps each result of %s in three jobs, and the last under the slug',
  (step) => {
    const run = runGuide(
      `jobs:
  a: { steps: [${step}] }
  b: { needs: [a], steps: [${step}] }
  c: { needs: [b], steps: [${step}] }`,
      { job: 'c', input: { list: [1] } },
    );
    for (const result of [1, 2, 3]) finish(run, 'fetch', result);
    const [one, two, three] = [1, 2, 3].map((result) => (step.includes('loop') ? [result] : result));
    const steps = { fetch: three, 'a/fetch': one, 'b/fetch': two, 'c/fetch': three };
    expect(run.output).toEqual({ steps, result: three });
  },
);

test('a run in which only one of the jobs runs has the slug alone', () => {
  const run = runGuide('jobs: { a: { steps: [{ tool: fetch }] }, b: { steps: [{ tool: fetch }] } }', { job: 'b' });
  finish(run, 'fetch', 2);
  expect(run.output).toEqual({ steps: { fetch: 2 }, result: 2 });
});

test("another job's result does not stand in for one that a check dropped", () => {
  const run = runGuide(
    `jobs:
  a: { steps: [{ tool: fetch }] }
  b: { needs: [a], steps: [{ tool: fetch, validation: { check: "ok == true", on_fail: skip } }, ${USE}] }`,
    { job: 'b' },
  );
  finish(run, 'fetch', { ok: true });
  finish(run, 'fetch', { ok: false });
  expect(asking(run)).toEqual(['use:arguments']);
});

test.each([1, 2])('of two jobs that are alternatives, the one that ran gives the result: way %d', (way) => {
  const run = runGuide(
    `jobs:
  a: { if: "input.way == 1", steps: [{ tool: fetch }] }
  b: { if: "input.way == 2", steps: [{ tool: fetch }] }
  c: { needs: [a, b], steps: [${USE}] }`,
    { job: 'c', input: { way } },
  );
  finish(run, 'fetch', 'fetched');
  expect(finish(run, 'use')).toEqual({ got: 'fetched' });
});

test('in a parallel job, a step waits for the step of its own job that has a shared slug', () => {
  const run = runGuide(
    `jobs:
  a: { steps: [{ tool: fetch }] }
  b:
    needs: [a]
    strategy: { parallel: true }
    steps: [{ tool: fetch }, { tool: next, with: { got: "\${previous}" } }, ${USE}]`,
    { job: 'b' },
  );
  finish(run, 'fetch', 'first');
  finish(run, 'fetch', 'second');
  expect([finish(run, 'next'), finish(run, 'use')]).toEqual([{ got: 'second' }, { got: 'second' }]);
});
