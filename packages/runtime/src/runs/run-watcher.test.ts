import { expect, test } from 'vitest';
import { RecentText } from './run-watcher.ts';

const token = (runId: string, text: string, attempt = 1) =>
  ({ type: 'token', runId, id: 'ask', path: 'ask/turn', attempt, text }) as const;
const textOf = (recent: RecentText, runId: string) => recent.of(runId).get('ask/turn')?.text;

test("a turn's latest attempt is kept whole, until its run no longer runs", () => {
  const recent = new RecentText();
  for (const each of [token('a', 'First'), token('a', 'Sec', 2), token('a', 'late'), token('a', 'ond', 2)])
    recent.hear(each);
  recent.hear({ type: 'committed', runId: 'a', status: 'running' });
  expect([textOf(recent, 'a'), textOf(recent, 'b')]).toEqual(['Second', undefined]);
  recent.hear({ type: 'committed', runId: 'a', status: 'waiting' });
  expect(textOf(recent, 'a')).toBeUndefined();
});

test('the run that has been silent longest makes room for the others', () => {
  const recent = new RecentText();
  for (const runId of ['a', 'b', 'a', 'c']) recent.hear(token(runId, 'x'.repeat(300_000)));
  expect(['a', 'b', 'c'].map((runId) => textOf(recent, runId)?.length)).toEqual([600_000, undefined, 300_000]);
});

test('a run that alone says more than all may is forgotten', () => {
  const recent = new RecentText();
  for (const text of ['a', 'x'.repeat(1_000_000)]) recent.hear(token('a', text));
  expect(textOf(recent, 'a')).toBeUndefined();
});
