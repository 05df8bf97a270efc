import type { CronTrigger } from '@belay/workflow-model';
import { expect, test } from 'vitest';
import { judgeTicks } from './tick-rules.ts';

const at = (time?: string) => (time ? new Date(`2027-01-10T${time}Z`) : null);
const hourly = { kind: 'cron', cron: '0 * * * *', timezone: 'UTC', input: {}, job: null } as const;

// The next tick is always that of 03:00. `last` is when the last run began and ended.
test.each([
  ['skip latest', '03:00:00', '', { fire: '03:00', next: '04:00' }],
  ['skip latest', '05:30:00', '', { fire: '05:00', next: '06:00' }],
  ['skip all', '05:30:00', '', { fire: '03:00', next: '04:00' }],
  ['skip none', '05:30:00', '', { passed: 'missed', next: '06:00' }],
  ['skip none', '05:00:59', '', { fire: '05:00', next: '06:00' }],
  ['skip latest', '03:00:00', '02:00-', { passed: 'overlap', next: '04:00' }],
  ['skip latest', '03:00:00', '02:00-02:59', { fire: '03:00', next: '04:00' }],
  ['skip all', '05:30:00', '05:29-', { next: '03:00' }],
  ['skip latest', '03:00:01', '03:00-', { passed: 'overlap', next: '04:00' }],
  ['allow latest', '03:00:00', '02:00-', { fire: '03:00', next: '04:00' }],
  ['wait latest', '04:30:00', '02:00-', { next: '03:00' }],
  ['wait latest', '04:30:00', '02:00-04:30', { fire: '04:00', next: '05:00' }],
  ['wait all', '04:30:00', '02:00-04:30', { fire: '03:00', next: '04:00' }],
  ['wait none', '04:30:00', '02:00-04:30', { fire: '04:00', next: '05:00' }],
  ['wait none', '04:30:00', '02:00-02:10', { passed: 'missed', next: '05:00' }],
])('%s at %s, with the last run %j, gives %j', (rules, now, last, { fire, passed, next }) => {
  const [overlap, catchUp] = rules.split(' ');
  const [started, ended] = last.split('-');
  const standing = { nextFireAt: at('03:00')!, now: at(now)!, lastStartedAt: at(started), lastEndedAt: at(ended) };
  const { dueAt, ...verdict } = judgeTicks({ ...hourly, overlap, catchUp } as CronTrigger, standing);
  expect(verdict).toEqual({ fire: at(fire) ?? undefined, passed, nextFireAt: at(next) });
  expect(dueAt).toEqual(next === '03:00' ? new Date(standing.now.getTime() + 500) : at(next));
});

test('no more than the latest 100 ticks are made up for, however many were missed', () => {
  const trigger = { ...hourly, cron: '* * * * * *', overlap: 'allow', catchUp: 'all' } as const;
  const standing = { nextFireAt: new Date(0), now: at('03:00:00.500')!, lastStartedAt: null, lastEndedAt: null };
  expect(judgeTicks(trigger, standing).fire).toEqual(at('02:58:21'));
});
