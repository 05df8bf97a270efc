import { expect, it } from 'vitest';
import { isPerson, userOf } from './user.ts';

it.each([
  [{ id: 'key-1', name: 'ann' }, 'key-1', true],
  [{ startedBy: 'ann', startedById: 'key-2' }, 'key-2', true],
  [{ startedBy: 'operator', startedById: null }, 'name:operator', false],
  [{ startedBy: 'cron trigger', startedById: null }, 'cron trigger', false],
  [{ startedBy: 'webhook trigger', startedById: 'webhook trigger' }, 'webhook trigger', false],
])('the user of %j is %s', (who, user, canConsent) => {
  expect([userOf(who), isPerson(userOf(who))]).toEqual([user, canConsent]);
});
