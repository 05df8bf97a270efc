import type { CallOptions } from '@belay/workflow-model';
import { describe, expect, test } from 'vitest';
import { ERROR, INTERRUPTED, NOT_SENT, REFUSED, TIMED_OUT } from '../../test/outcomes.ts';
import { call, flow } from '../../test/plans.ts';
import { start, World } from '../../test/world.ts';

const NOTHING = { commands: [], records: [] };
const MISHAPS: [string, (run: World) => unknown][] = [
  ['its timeout passes', (run) => run.endCall('a', TIMED_OUT)],
  ['its connection breaks', (run) => run.endCall('a', INTERRUPTED)],
  ['its worker dies', (run) => run.loseWorker()],
];

/** The lost attempt has the ticket t1. */
function afterLostWorker(options: CallOptions = {}) {
  const run = start(flow('', [call('a', { n: 1 }, options)]));
  run.loseWorker();
  return run;
}

describe.each(MISHAPS)('when %s', (_, happen) => {
  test('a repeatable call is made again with the same path and arguments', () => {
    const run = start(flow('', [call('a', { n: 1 }, { repeatable: true, retries: 1 })]));
    happen(run);
    run.pass(1000);
    expect(run.sent).toMatchObject(['t1', 't2'].map((ticket) => ({ path: 'a', arguments: { n: 1 }, ticket })));
    expect(run.openItems).toEqual([]);
  });

  test('any other call waits for a decision, whatever its retries', () => {
    const run = start(flow('', [call('a', { n: 1 }, { retries: 5 })]));
    happen(run);
    run.loseWorker();
    run.pass(1e9);
    expect([run.status, run.sent.length]).toEqual(['waiting', 1]);
    expect(run.openItems).toMatchObject([{ kind: 'unknown_outcome', data: { tool: 'a', arguments: { n: 1 } } }]);
  });

  test('on_unknown: fail gives a marked error in place of the work item', () => {
    const run = start(flow('', [call('a', {}, { onUnknown: 'fail', retries: 5 })]));
    happen(run);
    expect(run.error).toMatchObject({ code: 'unknown_outcome', outcome: 'unknown' });
    expect([run.recorded('item_opened'), run.sent.length]).toEqual([[], 1]);
  });
});

test.each([
  [true, false, false, true],
  [false, true, true, false],
  [undefined, true, false, true],
  [undefined, false, true, false],
  [undefined, undefined, true, true],
  [undefined, undefined, undefined, false],
])('with settings %s, step %s and annotation %s, repeatable is %s', (settings, step, annotatedSafe, repeated) => {
  const run = start(call('a', {}, { repeatable: step }), { policy: { repeatable: settings, annotatedSafe } });
  run.loseWorker();
  expect([run.sent.length, run.openItems.length]).toEqual(repeated ? [2, 0] : [1, 1]);
});

test.each([true, false])(
  'a call is not repeated if repeatable was %s when it was sent and has changed since',
  (was) => {
    const run = start(call('a'), { policy: { repeatable: was } });
    run.policy = { repeatable: !was };
    run.loseWorker();
    expect(run.sent).toHaveLength(1);
    expect(run.openItems).toMatchObject([{ kind: 'unknown_outcome' }]);
  },
);

describe('the resolution', () => {
  test('retry allows one more attempt, and no more', () => {
    const run = afterLostWorker();
    run.answer('a', { resolution: 'retry' });
    expect(run.inFlight).toEqual(['a']);
    run.loseWorker();
    expect([run.sent.length, run.openItems.map(({ item }) => item)]).toEqual([2, [2]]);
    const again = { type: 'item_answered', path: 'a', item: 1, output: { resolution: 'retry' }, by: 'ada' } as const;
    expect(run.post(again)).toMatchObject(NOTHING);
  });

  test('result stands in for what the tool would have said', () => {
    const run = afterLostWorker();
    run.answer('a', { resolution: 'result', result: { id: 7 } });
    expect([run.output, run.sent.length]).toEqual([{ id: 7 }, 1]);
  });

  test('fail ends the step, and says who chose that and why', () => {
    const run = afterLostWorker({ retries: 5 });
    run.answer('a', { resolution: 'fail', comment: 'Too late' });
    expect(run.error).toMatchObject({ outcome: 'unknown', message: expect.stringMatching(/ada chose.*Too late/) });
  });
});

describe("a stale worker's", () => {
  test('result answers the open work item', () => {
    const run = afterLostWorker();
    run.finish('a', 'late', 't1');
    expect(run.output).toBe('late');
    expect(run.recorded('item_closed')).toMatchObject([{ status: 'completed', by: null }]);
  });

  test('result ends the step and aborts the attempt that followed', () => {
    const run = afterLostWorker({ repeatable: true });
    run.finish('a', 'late', 't1');
    run.finish('a', 'second', 't2');
    expect([run.output, run.aborted]).toEqual(['late', ['a']]);
  });

  test('result stops a retry that is waiting out its delay', () => {
    const run = afterLostWorker({ repeatable: true });
    run.endCall('a', NOT_SENT);
    run.finish('a', 'late', 't1');
    expect([run.output, run.timers.size]).toEqual(['late', 0]);
  });

  test('error closes the work item and fails the step with a known outcome', () => {
    const run = afterLostWorker();
    run.endCall('a', ERROR, 't1');
    expect([run.error, run.openItems]).toEqual([{ code: 'tool_error', message: ERROR.message, step: 'a' }, []]);
  });

  test('word that it never sent the call closes the work item, and the call is made', () => {
    const run = afterLostWorker();
    run.endCall('a', NOT_SENT, 't1');
    run.pass(250);
    expect([run.inFlight, run.openItems]).toEqual([['a'], []]);
  });

  test.each([TIMED_OUT, INTERRUPTED])('$kind settles nothing', (outcome) => {
    expect(afterLostWorker().endCall('a', outcome, 't1')).toMatchObject(NOTHING);
  });

  test.each([ERROR, NOT_SENT, REFUSED])('$kind says nothing about any other attempt', (outcome) => {
    const run = afterLostWorker();
    run.answer('a', { resolution: 'retry' });
    for (const ticket of ['t1', null]) expect(run.endCall('a', outcome, ticket)).toMatchObject(NOTHING);
    run.loseWorker();
    for (const ticket of ['t1', null]) expect(run.endCall('a', outcome, ticket)).toMatchObject(NOTHING);
  });
});
