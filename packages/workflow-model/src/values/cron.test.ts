import { expect, test } from 'vitest';
import { Ticks } from './cron.ts';

// In 2027, Berlin's clocks go from 02:00 to 03:00 at 03-28T01:00Z, and from 03:00 back to 02:00 at 10-31T01:00Z.
test.each([
  ['a time that is left out comes when the clocks change', '30 2 * * *', '03-27T12:00', '03-28T01:00 03-29T00:30'],
  ['two that are left out come once', '0,30 2 * * *', '03-27T12:00', '03-28T01:00 03-29T00:00 03-29T00:30'],
  ['a time that is repeated comes once', '30 2 * * *', '10-30T12:00', '10-31T00:30 11-01T01:30'],
  ['an hourly one keeps its pace in spring', '30 * * * *', '03-28T00:00', '03-28T00:30 03-28T01:30 03-28T02:30'],
  ['an hourly one keeps its pace in autumn', '30 * * * *', '10-31T00:00', '10-31T00:30 10-31T01:30 10-31T02:30'],
  ['a day and a weekday each count', '0 12 13 * FRI', '01-07T00:00', '01-08T11:00 01-13T11:00 01-15T11:00'],
])('%s', (_, cron, from, expected) => {
  const ticks = new Ticks({ cron, timezone: 'Europe/Berlin' });
  const wanted = expected.split(' ').map((time) => new Date(`2027-${time}Z`));
  let moment = new Date(`2027-${from}Z`);
  const first = ticks.after(moment);
  expect(wanted.map(() => (moment = ticks.after(moment)))).toEqual(wanted);
  expect(ticks.latest(10, first, moment)).toEqual(wanted.toReversed());
  expect(ticks.latest(1, first, new Date(moment.getTime() - 1))).toEqual([wanted.at(-2)]);
});
