import { describe, expect, test } from 'vitest';
import { call, flow, wait } from '../../test/plans.ts';
import { START, start } from '../../test/world.ts';

const NOTHING = { commands: [], records: [] };

describe('for a work item', () => {
  test('the run waits, and the answer is the result', () => {
    const run = start(flow('', [wait('ask', { item: 'input' })]));
    expect(run.status).toBe('waiting');
    expect(run.openItems).toMatchObject([{ kind: 'input', prompt: 'ask?', approvers: null }]);
    run.answer('ask', { name: 'Ada' });
    expect(run.output).toEqual({ name: 'Ada' });
    expect(run.recorded('item_closed')).toMatchObject([{ status: 'completed', by: 'ada' }]);
  });

  test('an approval is signed by whoever answered, whatever the answer claims', () => {
    const run = start(flow('', [wait('ask', { item: 'approval' })]));
    run.answer('ask', { approved: false, by: 'the boss' });
    expect(run.output).toEqual({ approved: false, by: 'ada', at: '2030-01-01T00:00:00.000Z' });
  });

  test('approvers are gathered from nested lists', () => {
    const run = start(wait('ask', { item: 'approval', approvers: ['ada', ['ops', null], ''] }));
    expect(run.openItems[0]?.approvers).toEqual(['ada', 'ops']);
  });

  test.each([[[]], [null], [''], [[[]]]])('approvers %j fail the step rather than let anyone answer', (approvers) => {
    const run = start(wait('ask', { item: 'approval', approvers }));
    expect([run.error?.code, run.recorded('item_opened')]).toEqual(['no_approvers', []]);
  });

  test('an answer to another item is ignored', () => {
    const run = start(flow('', [wait('a', { item: 'input' }), wait('b', { item: 'input' })]));
    run.answer('a', 1);
    for (const path of ['a', 'b']) {
      expect(run.post({ type: 'item_answered', path, item: 1, output: 2, by: 'bob' })).toMatchObject(NOTHING);
    }
  });
});

describe('for a time', () => {
  test.each([{ after: 90 }, { after: '90 seconds' }, { until: '2030-01-01T01:01:30+01:00' }])(
    '%j ends on time and no sooner',
    (time) => {
      const run = start(wait('nap', time));
      run.pass(89_999);
      expect(run.status).toBe('running');
      run.pass(1);
      expect([run.status, run.output]).toEqual(['completed', null]);
    },
  );

  test('a moment in the past is due at once', () => {
    expect([...start(wait('nap', { until: '1999-01-01' })).timers.values()]).toEqual([START]);
  });

  test.each([
    [{ after: 'soon' }, 'bad_duration'],
    [{ after: -1 }, 'bad_duration'],
    [{ after: 1e13 }, 'bad_duration'],
    [{ until: '2030-06-01T09:00' }, 'bad_time'],
    [{ until: '2030-13-01' }, 'bad_time'],
    [{ until: '2030-02-31T09:00:00Z' }, 'bad_time'],
    [{ until: 5 }, 'bad_time'],
  ])('%j fails the step with %s', (time, code) => {
    expect(start(wait('nap', time)).error).toMatchObject({ code, step: 'nap' });
  });

  test('a timer that fires early is ignored', () => {
    const run = start(flow('', [wait('nap', { after: 60 })]));
    expect(run.post({ type: 'timer_fired', path: 'nap' })).toMatchObject(NOTHING);
  });

  test('a new worker keeps the time that was first set', () => {
    const run = start(wait('nap', { after: 60 }));
    run.pass(30_000);
    run.loseWorker();
    expect([...run.timers.values()]).toEqual([START + 60_000]);
  });
});

describe('for whichever comes first', () => {
  const ask = wait('ask', { item: 'input', after: 60 });

  test('the timer names the item that it races with', () => {
    expect(start(flow('', [ask])).commands).toEqual([{ type: 'set_timer', path: 'ask', at: START + 60_000, item: 1 }]);
  });

  test('an answer clears the timer, which is ignored if it still fires', () => {
    const run = start(flow('', [ask, call('next')]));
    run.answer('ask', 1);
    expect(run.timers.size).toBe(0);
    run.pass(60_000);
    expect(run.post({ type: 'timer_fired', path: 'ask' })).toMatchObject(NOTHING);
  });

  test('the time expires the item, and a later answer is ignored', () => {
    const run = start(flow('', [{ block: ask, onError: [{ code: 'timed_out', to: 1 }] }, call('escalate')]));
    run.pass(60_000);
    expect(run.recorded('item_closed')).toMatchObject([{ status: 'expired', by: null }]);
    expect(run.inFlight).toEqual(['escalate']);
    expect(run.post({ type: 'item_answered', path: 'ask', item: 1, output: 1, by: 'bob' })).toMatchObject(NOTHING);
  });
});
