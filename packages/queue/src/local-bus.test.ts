import { expect, test, vi } from 'vitest';
import { LocalBus } from './local-bus.ts';

test('a listener that throws is logged, and keeps no event from another listener or from itself', () => {
  const logger = { error: vi.fn() };
  const bus = new LocalBus(logger);
  const heard = [];
  bus.subscribe(({ runId }) => {
    throw new Error(`No ${runId}`);
  });
  bus.subscribe(({ runId }) => heard.push(runId));
  bus.publish(['a', 'b'].map((runId) => ({ type: 'signalled', runId })));
  expect(heard).toEqual(['a', 'b']);
  expect(logger.error.mock.calls.map(([{ reason }]) => reason)).toEqual(['No a', 'No b']);
});
