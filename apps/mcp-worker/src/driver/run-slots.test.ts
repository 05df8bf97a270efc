import { expect, test, vi } from 'vitest';
import { RunSlots } from './run-slots.ts';

test("a freed slot goes to the namespace that holds the fewest, and a full worker looks behind the queue's backlog", async () => {
  vi.spyOn(performance, 'now').mockReturnValue(5000);
  const findOthers = vi.fn(async () => []);
  const slots = new RunSlots(2, findOthers);
  const admitted = [];
  for (const namespace of ['busy', 'busy', 'busy', 'busy', 'quiet'])
    void slots.take({ namespace })?.then(() => admitted.push(namespace));
  slots.give({ namespace: 'busy' });
  slots.give({ namespace: 'busy' });
  await Promise.resolve();
  expect(admitted).toEqual(['quiet', 'busy']);
  expect(findOthers.mock.calls).toEqual([[['busy'], expect.any(Number)]]);
});
