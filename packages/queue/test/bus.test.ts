import type { LiveEvent, ToolDirectory } from '@belay/runtime';
import { describe, expect, test } from 'vitest';
import type { Messaging } from '../src/index.ts';
import { BACKENDS, eventually, install } from './installation.ts';

const signalled = (runId: string): LiveEvent => ({ type: 'signalled', runId });
const directory: ToolDirectory = {
  listTools: async (server, namespace) => ({
    status: 'up',
    tools: [{ name: `${namespace}/${server}`, inputSchema: {} }],
  }),
};
const LISTED = { status: 'up', tools: [{ name: 'team/files' }] };

function listen({ bus }: Messaging) {
  const heard: string[] = [];
  return { heard, stop: bus.subscribe(({ runId }) => heard.push(runId)) };
}

describe.each(BACKENDS)('within one process, on %s', (backend) => {
  test('a listener hears an event at once, until it unsubscribes', async () => {
    const messaging = await (await install(backend))();
    const { heard, stop } = listen(messaging);
    messaging.bus.publish([signalled('a')]);
    stop();
    messaging.bus.publish([signalled('b')]);
    expect(heard).toEqual(['a']);
  });

  test('a question about tools says how to start a worker, until there is one', async () => {
    const { bus } = await (await install(backend))();
    const message = expect.stringContaining('belay worker');
    expect(await bus.listTools('files', 'team')).toEqual({ status: 'down', message });
    await bus.answerFrom(directory);
    expect(await bus.listTools('files', 'team')).toMatchObject(LISTED);
  });
});

describe('between processes, on Redis', () => {
  test("each process hears each event once, in order, and none of another installation's", async () => {
    const start = await install('Redis');
    const [first, second, stranger] = [await start(), await start(), await (await install('Redis'))()];
    const [here, there] = [listen(first), listen(second)];
    stranger.bus.publish([signalled('foreign')]);
    first.bus.publish([signalled('a'), signalled('b')]);
    await eventually(() => expect(there.heard).toContain('b'));
    second.bus.publish([signalled('c')]);
    await eventually(() => expect(here.heard).toContain('c'));
    expect([here.heard, there.heard]).toEqual([
      ['a', 'b', 'c'],
      ['a', 'b', 'c'],
    ]);
  });

  test('a process that starts no servers gets its answer from one of the workers', async () => {
    const start = await install('Redis');
    const [gateway, ...workers] = [await start(), await start(), await start()];
    for (const { bus } of workers) await bus.answerFrom(directory);
    await eventually(async () => expect(await gateway.bus.listTools('files', 'team')).toMatchObject(LISTED));
  });
});
