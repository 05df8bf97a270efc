import { requestMemory } from '@belay/runtime';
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

test("a server that is started to list its tools for a request does not keep that request's share of memory", async () => {
  const bus = new LocalBus(console);
  const shares = [];
  await bus.answerFrom({ listTools: async () => shares.push(requestMemory.getStore()) });
  await requestMemory.run({}, () => bus.listTools('files', 'default'));
  expect(shares).toEqual([undefined]);
});
