import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ownWorkerFirst, soloMessaging } from '../src/index.ts';
import { BACKENDS, consume, eventually, install, newWake } from './installation.ts';

describe.each(BACKENDS)('on %s', (backend) => {
  test('each wake reaches one of the consumers in other processes', async () => {
    const start = await install(backend);
    const [producer, first, second] = await Promise.all([start(), start(), start()]);
    const consumers = [consume(first), consume(second)];
    const wakes = Array.from({ length: 50 }, newWake);
    await producer.queue.add(wakes);
    await eventually(() => expect(consumers.flatMap(({ taken }) => taken)).toEqual(expect.arrayContaining(wakes)));
    expect(consumers.flatMap(({ taken }) => taken)).toHaveLength(50);
  });

  test("a process's own worker takes wakes directly, and the queue holds those that it has no room for", async () => {
    const messaging = await (await install(backend))();
    // The worker's own consumer is left out, so that what reaches the queue stays there to be seen.
    const queue = ownWorkerFirst({ ...messaging.queue, consume: () => async () => undefined });
    const [direct, wakes] = [[], Array.from({ length: 4 }, newWake)];
    const stop = queue.consume(
      async (wake) => void direct.push(wake),
      () => direct.length < 2,
    );
    await queue.add(wakes.slice(0, 3));
    expect(direct.splice(0)).toEqual(wakes.slice(0, 2));
    await stop();
    await queue.add(wakes.slice(3));
    const { taken } = consume(messaging);
    await eventually(() => expect(new Set(taken)).toEqual(new Set(wakes.slice(2))));
    expect(direct).toEqual([]);
  });

  test('a wake that is still queued is not added again, but its next generation is', async () => {
    const messaging = await (await install(backend))();
    const wake = newWake();
    const next = { ...wake, generation: 1 };
    await messaging.queue.add([wake, wake]);
    await messaging.queue.add([wake, next]);
    const { taken, stop } = consume(messaging);
    await eventually(() => expect(taken).toContainEqual(next));
    await stop();
    expect(taken.toSorted((a, b) => a.generation - b.generation)).toEqual([wake, next]);
  });

  test.each([
    ['succeeded', () => Promise.resolve()],
    ['failed', () => Promise.reject(new Error('No'))],
  ])('a job that has %s is removed, so its id is free again', async (_, take) => {
    const messaging = await (await install(backend))();
    const { taken } = consume(messaging, take);
    const wake = newWake();
    await eventually(async () => {
      await messaging.queue.add([wake]);
      expect(taken.length).toBeGreaterThan(1);
    });
  });

  test('a job carries ids only', async () => {
    const messaging = await (await install(backend))();
    const wake = newWake();
    const run = { ...wake, input: 'private' };
    const { taken } = consume(messaging);
    await messaging.queue.add([run]);
    await eventually(() => expect(taken).toEqual([wake]));
  });

  test('the backlog is the age of the oldest waiting wake', async () => {
    const messaging = await (await install(backend))();
    expect(await messaging.queue.backlogMs()).toBe(0);
    const now = Date.now();
    const clock = vi.spyOn(Date, 'now');
    onTestFinished(() => clock.mockRestore());
    for (const ageMs of [5000, 3000, 0]) {
      clock.mockReturnValue(now - ageMs);
      await messaging.queue.add([newWake()]);
    }
    expect(await messaging.queue.backlogMs()).toBe(5000);
    clock.mockRestore();
    consume(messaging);
    await eventually(async () => expect(await messaging.queue.backlogMs()).toBe(0));
  });

  test("two installations on one server never take each other's wakes", async () => {
    const [ours, theirs] = [await (await install(backend))(), await (await install(backend))()];
    const [ourWake, theirWake] = [newWake(), newWake()];
    await ours.queue.add([ourWake]);
    await theirs.queue.add([theirWake]);
    const { taken } = consume(theirs);
    await eventually(() => expect(taken).toEqual([theirWake]));
    const later = consume(ours);
    await eventually(() => expect(later.taken).toEqual([ourWake]));
  });
});

test('without a queue, a wake goes straight to the consumer, until that stops', async () => {
  const messaging = soloMessaging(console);
  const { taken, stop } = consume(messaging);
  const wake = newWake();
  await messaging.queue.add([wake]);
  await stop();
  await messaging.queue.add([newWake()]);
  expect(taken).toEqual([wake]);
});
