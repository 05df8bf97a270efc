import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Progress } from './progress.ts';

test('a step that runs again and again is shown once a second, and whenever it asks someone', () => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const progress = new Progress();
  for (let visit = 1; visit <= 3000; visit++) {
    const place = { step: 'spin', path: `spin#${visit}`, timestamp: new Date(visit).toISOString() };
    progress.show({ type: 'step_started', target: null, input: null, ...place });
    if (visit === 500) progress.show({ type: 'work_item_opened', ...place });
    progress.show({ type: 'step_ended', status: 'completed', ...place });
  }
  const text = write.mock.calls.map(([piece]) => piece).join('');
  expect(text.match(/(?<=✓ spin#)\d+/g).slice(99)).toEqual(['100', '101', '500', '1101', '2101']);
  expect(text).toContain('spin#500 is waiting for someone');
  expect(text.match(/has run 100 times/g)).toHaveLength(1);
});

function linesOf(updates) {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const progress = new Progress();
  for (const update of updates)
    progress.show({ step: 'a', path: 'a', timestamp: new Date(0).toISOString(), ...update });
  return stripVTControlCharacters(write.mock.calls.map(([piece]) => piece).join(''))
    .trim()
    .split(/\n\s*/);
}

test('a retry does not repeat the warning before it', () => {
  const retry = { type: 'step_retrying', delay_ms: 0, reason: 'Down.' };
  expect(
    linesOf([
      { type: 'step_warned', message: 'Down.' },
      { ...retry, attempt: 2 },
      { ...retry, attempt: 3 },
    ]),
  ).toEqual(['! a: Down.', '↻ a: attempt 2.', '↻ a: attempt 3. Down.']);
});

test.each([
  ['model', '! a is sent back (0 ms). It does not fit.'],
  ['tool', '✓ a (0 ms)'],
])('an answer that goes back to its model says why: the result of a %s', (kind, line) => {
  const output = { correction: 'Again.', failure: { message: 'It does not fit.' } };
  expect(
    linesOf([
      { type: 'step_started', target: { kind } },
      { type: 'step_ended', status: 'completed', output },
    ])[1],
  ).toBe(line);
});

test.each([
  ['ask', 'ask/drop#2', 'Dropped: 3.', '… ask/drop#2 (0 ms): Dropped: 3.'],
  ['ask', 'ask/summary', { postponed: 'Summarised: 4.' }, '… ask/summary (0 ms): Summarised: 4.'],
  ['ask', 'ask/turn', { text: 'Hello' }, '✓ ask/turn (0 ms)'],
  ['summary', 'both/summary', 'A result', '✓ both/summary (0 ms)'],
])('the end of %s at %s says whether it shortened a conversation', (step, path, output, line) => {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  new Progress().show({
    type: 'step_ended',
    status: 'completed',
    step,
    path,
    output,
    timestamp: new Date(1).toISOString(),
  });
  expect(write.mock.calls.join('')).toContain(line);
});
