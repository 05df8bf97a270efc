import type { CallOptions } from '@belay/workflow-model';
import { describe, expect, test } from 'vitest';
import { ERROR, INTERRUPTED, NOT_SENT, REFUSED, TIMED_OUT } from '../../test/outcomes.ts';
import { call, flow } from '../../test/plans.ts';
import { start } from '../../test/world.ts';
import type { CallOutcome } from '../events.ts';

/** Ends every attempt in the same way, until the run gives up. */
function keepFailing(outcome: CallOutcome, options: CallOptions) {
  const run = start(flow('', [call('a', {}, options)]));
  while (run.inFlight.length > 0) {
    run.endCall('a', outcome);
    run.pass(1e9);
  }
  return { run, delays: run.recorded('step_retrying').map(({ delayMs }) => delayMs) };
}

describe.each([true, false])('when repeatable is %s', (repeatable) => {
  test('a call that is never sent is retried with backoff, then fails', () => {
    const { run, delays } = keepFailing(NOT_SENT, { repeatable });
    expect(delays).toEqual([250, 500, 1000, 2000, 4000, 8000, 16_000]);
    expect(run.error).toEqual({ code: 'not_sent', message: NOT_SENT.message, step: 'a' });
  });

  test("an error uses the step's retries, then fails", () => {
    const { run, delays } = keepFailing(ERROR, { repeatable, retries: 2 });
    expect(delays).toEqual([1000, 2000]);
    expect(run.error).toEqual({ code: 'tool_error', message: ERROR.message, step: 'a' });
  });

  test('a refusal is never retried', () => {
    const { run, delays } = keepFailing(REFUSED, { repeatable, retries: 2 });
    expect([run.error?.code, delays]).toEqual(['unknown_server', []]);
  });
});

test("a repeatable call that times out uses the step's retries, then fails with its outcome unknown", () => {
  const { run, delays } = keepFailing(TIMED_OUT, { repeatable: true, retries: 1 });
  expect(delays).toEqual([1000]);
  expect(run.error).toMatchObject({ code: 'timed_out', outcome: 'unknown' });
});

test('a repeatable call whose connection breaks is repeated, but not for ever', () => {
  const { run, delays } = keepFailing(INTERRUPTED, { repeatable: true });
  expect(delays).toEqual([250, 500, 1000, 2000, 4000]);
  expect(run.error).toMatchObject({ code: 'interrupted', outcome: 'unknown' });
});

test.each([
  [{}, []],
  [{ retries: 3, retryDelayMs: 100, retryBackoff: 3 }, [100, 300, 900]],
  [{ retries: 2, retryDelayMs: 0 }, [0, 0]],
  [{ retries: 3, retryBackoff: 1e300 }, [1000, 86_400_000, 86_400_000]],
])('the options %j give the delays %j', (options, expected) => {
  expect(keepFailing(ERROR, options).delays).toEqual(expected);
});

test('a retry waits out its delay, across a change of worker', () => {
  const run = start(flow('', [call('a', {}, { retries: 1 })]));
  run.endCall('a', ERROR);
  run.pass(999);
  run.loseWorker();
  expect(run.sent).toHaveLength(1);
  run.pass(1);
  run.finish('a', 'done');
  expect(run.output).toBe('done');
});

test("attempts that were never sent leave the step's retries unspent", () => {
  const run = start(flow('', [call('a', {}, { retries: 1 })]));
  for (const outcome of [NOT_SENT, NOT_SENT, ERROR]) {
    run.endCall('a', outcome);
    run.pass(1000);
  }
  expect(run.inFlight).toEqual(['a']);
});

test('an error after an attempt that may have worked still says that the outcome is unknown', () => {
  const run = start(flow('', [call('a', {}, { repeatable: true })]));
  run.loseWorker();
  run.endCall('a', ERROR);
  expect(run.error).toMatchObject({ code: 'tool_error', outcome: 'unknown' });
});
