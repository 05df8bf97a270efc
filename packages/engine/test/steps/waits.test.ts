import { describe, expect, test } from 'vitest';
import { runSteps } from './run-steps.ts';

const HOUR = 3_600_000;
const ENDS = `
  - {id: paid, type: end}
  - {id: refused, type: end, result: refused}
  - {id: late, type: end, result: late}`;

describe('an approval', () => {
  const review = (rest = '') =>
    runSteps(
      `
  - {id: review, type: approval, prompt: "Pay $input.n?", context: {n: $input.n}, next: paid, ${rest}}${ENDS}`,
      { n: 5, boss: ['bo', 'cy'] },
    );

  test('asks the approvers, and gives who answered and when', () => {
    const world = review('approvers: [finance, $input.boss], output: verdict');
    expect(world.openItems).toMatchObject([
      { kind: 'approval', prompt: 'Pay 5?', data: { n: 5 }, approvers: ['finance', 'bo', 'cy'] },
    ]);
    world.answer('review', { approved: true });
    expect(world.output).toEqual({ verdict: { approved: true, by: 'ada', at: '2030-01-01T00:00:00.000Z' } });
  });

  test('leaves no variable of its own behind', () => {
    const world = review();
    world.answer('review', { approved: true });
    expect(world.output).toEqual({});
  });

  test('goes to on_reject when it is refused', () => {
    const world = review('on_reject: refused');
    world.answer('review', { approved: false });
    expect(world.output).toBe('refused');
  });

  test.each([
    [{ comment: 'Too much.' }, '"review" was rejected by ada: Too much.'],
    [{}, '"review" was rejected by ada.'],
  ])('fails when it is refused with %j and has no on_reject', (answer, message) => {
    const world = review();
    world.answer('review', { approved: false, ...answer });
    expect(world.error).toMatchObject({ code: 'rejected', message, step: 'review' });
    expect(world.startedPaths).toEqual(['review']);
  });

  test('gives on_error a refusal that no on_reject takes', () => {
    const world = review('on_error: paid');
    world.answer('review', { approved: false });
    expect(world.output).toMatchObject({ _last_error: { class: 'rejected' } });
  });

  test('goes to on_timeout, or fails, when nobody answers', () => {
    const worlds = [review('timeout: 1h, on_timeout: late, on_error: refused'), review('timeout: $input.n hours')];
    for (const world of worlds) world.pass(5 * HOUR);
    expect(worlds.map((world) => world.error?.code ?? world.output)).toEqual(['late', 'timed_out']);
  });

  test('asks anew each time that a cycle comes back to it', () => {
    const world = review('on_reject: review');
    world.answer('review', { approved: false });
    world.answer('review#2', { approved: true });
    expect(world.startedPaths).toEqual(['review', 'review#2', 'paid']);
  });
});

describe('a halt', () => {
  const halt = (rest: string) => runSteps(`\n  - {id: ask, type: halt, reason: Which?, data: [1], ${rest}}${ENDS}`);

  test.each([
    ['next: paid', { response: 'b' }],
    ['next: late, resume_step: paid', { response: 'b' }],
    ['next: paid, output: choice', { response: 'b', choice: 'b' }],
  ])('with {%s} goes on with its answer', (rest, output) => {
    const world = halt(rest);
    expect(world.openItems).toMatchObject([{ kind: 'input', prompt: 'Which?', data: [1] }]);
    world.answer('ask', 'b');
    expect([world.output, world.startedPaths]).toEqual([output, ['ask', 'paid']]);
  });

  test.each(['schema: {enum: [a]}', 'output: {key: x, schema: {enum: [a]}}'])('asks for what fits {%s}', (rest) => {
    expect(halt(rest).openItems).toMatchObject([{ schema: { enum: ['a'] } }]);
  });

  test('goes to on_timeout when nobody answers', () => {
    const world = halt('timeout: 1h, on_timeout: late');
    world.pass(HOUR);
    expect(world.output).toBe('late');
  });
});

test.each(['duration: 1h', 'duration: $input.seconds', 'until: 2030-01-01T01:00:00Z', 'until: $input.at'])(
  'a sleep with {%s} wakes on time',
  (length) => {
    const world = runSteps(` [{id: nap, type: sleep, ${length}}]`, { seconds: 3600, at: '2030-01-01T02:00+01:00' });
    world.pass(HOUR - 1);
    expect(world.output).toBeUndefined();
    world.pass(1);
    expect(world.status).toBe('completed');
  },
);
