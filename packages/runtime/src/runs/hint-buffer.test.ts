import { expect, test } from 'vitest';
import { HintBuffer } from './hint-buffer.ts';

const TURN = { id: 'ask', path: 'ask/turn' };
const RETRY = { ...TURN, type: 'step_retrying', at: 0, attempt: 2, delayMs: 0, reason: 'It broke off.' } as const;
const token = (attempt: number, text: string) => ({ ...TURN, type: 'token', runId: 'run', attempt, text }) as const;

test("a retry discards the earlier attempt's text, and keeps the next one's for after it", () => {
  const hints = new HintBuffer();
  for (const hint of [token(1, 'Fir'), token(1, 'st'), token(2, 'Second')]) hints.add(hint);
  expect(hints.takeBefore(RETRY)).toMatchObject([{ text: 'First' }, { type: 'tokens_discarded' }]);
  expect(hints.takeAll()).toMatchObject([{ text: 'Second' }]);
});

test('text that arrives after its attempt was discarded is dropped', () => {
  const hints = new HintBuffer();
  hints.takeBefore(RETRY);
  for (const hint of [token(1, 'Late'), token(2, 'Second')]) hints.add(hint);
  expect(hints.takeAll()).toMatchObject([{ text: 'Second' }]);
});
