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
