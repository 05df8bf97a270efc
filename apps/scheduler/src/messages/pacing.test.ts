import { expect, test } from 'vitest';
import { afterMessage, pacingOf, sizeOfMessage } from './pacing.ts';

/** The sizes of the messages for entries that arrive at these times. */
function sizesFor(pacing, arrivals) {
  const sizes = [];
  let [now, streak, streakEnd] = [0, 0, 0];
  while (arrivals.length > 0) {
    now = Math.max(now, arrivals[0]);
    if (arrivals[0] > streakEnd) streak = 0;
    const size = sizeOfMessage(pacing, streak, Math.min(arrivals.filter((at) => at <= now).length, pacing.most));
    const after = afterMessage(pacing, streak, size);
    sizes.push(arrivals.splice(0, size).length);
    [now, streak, streakEnd] = [now + after.waitMs, after.streak, now + after.streakMs];
  }
  return sizes;
}

const every = (ms, length) => Array.from({ length }, (_, index) => index * ms);

test.each([
  ['500 failures in 50 seconds', 'email', 'failures', every(100, 500), [1, 50, 100, 200, 149]],
  ['failures a minute apart', 'slack', 'failures', every(60_000, 3), [1, 1, 1]],
  ['a few approvals at once', 'email', 'questions', every(0, 3), [1, 1, 1]],
  ['600 approvals at once', 'email', 'questions', every(0, 600), [250, 250, 100]],
  ['a stream of approvals', 'email', 'questions', every(1000, 36), [...Array(21).fill(1), 5, 10]],
  ['approvals in Slack', 'slack', 'questions', every(0, 30), Array(30).fill(1)],
])('%s make the expected messages', (_, type, topic, arrivals, sizes) => {
  expect(sizesFor(pacingOf(type, topic), arrivals)).toEqual(sizes);
});
