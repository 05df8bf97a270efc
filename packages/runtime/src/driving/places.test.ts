import { expect, test, vi } from 'vitest';
import { Places } from './places.ts';

test("a freed place goes to the namespace that holds the fewest, and a full worker looks behind the queue's backlog", async () => {
  vi.spyOn(performance, 'now').mockReturnValue(5000);
  const findOthers = vi.fn(async () => []);
  const places = new Places(2, findOthers);
  const admitted = [];
  for (const namespace of ['busy', 'busy', 'busy', 'busy', 'quiet'])
    void places.take({ namespace })?.then(() => admitted.push(namespace));
  places.give({ namespace: 'busy' });
  places.give({ namespace: 'busy' });
  await Promise.resolve();
  expect(admitted).toEqual(['quiet', 'busy']);
  expect(findOthers.mock.calls).toEqual([[['busy'], expect.any(Number)]]);
});
