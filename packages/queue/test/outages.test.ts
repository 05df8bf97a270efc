import { fork } from 'node:child_process';
import { once } from 'node:events';
import { startPostgres, startRedis, startTcpProxy } from '@belay/testkit';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BACKENDS, type Backend, consume, eventually, expectDelivery, install } from './installation.ts';

async function startServer(backend: Backend) {
  const server = await (backend === 'Redis' ? startRedis() : startPostgres({ fsync: 'off' }));
  onTestFinished(() => server.stop());
  return server;
}

/** Starts a process of the installation behind a proxy of its own. */
async function behindProxy(start, refuses?) {
  let proxy;
  const messaging = await start(async (url) => {
    proxy = await startTcpProxy(url, refuses);
    onTestFinished(() => proxy.close());
    return proxy.url;
  });
  return { messaging, proxy };
}

describe.each(BACKENDS)('on %s', (backend) => {
  test('wakes flow again after every connection has gone silent', async () => {
    const { messaging, proxy } = await behindProxy(await install(backend));
    const { taken } = consume(messaging);
    await expectDelivery(messaging, taken);
    proxy.silence();
    await expectDelivery(messaging, taken);
  });

  test('a consumer whose first connections are refused works once they are not, and does not hammer the server', async () => {
    let isRefusing = false;
    const { messaging, proxy } = await behindProxy(await install(backend), () => isRefusing);
    const before = proxy.connections;
    isRefusing = true;
    const { taken } = consume(messaging);
    await eventually(() => expect(proxy.connections).toBeGreaterThan(before + 1));
    isRefusing = false;
    await expectDelivery(messaging, taken);
    expect(proxy.connections).toBeLessThan(before + 40);
  });

  test('wakes flow again after the server crashes and comes back', async () => {
    const server = await startServer(backend);
    const messaging = await (await install(backend, server.url))();
    const { taken } = consume(messaging);
    await expectDelivery(messaging, taken);
    await server.restart();
    await expectDelivery(messaging, taken);
  });

  test('while the server is down, adding rejects, and a process that closes its queue can exit', async () => {
    const server = await startServer(backend);
    const child = fork(new URL('lone-consumer.ts', import.meta.url), [backend, server.url], {
      execArgv: ['--conditions=@belay/source'],
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const exited = once(child, 'exit');
    await once(child, 'message');
    await server.stop();
    child.send('down');
    const [outcomes] = await once(child, 'message');
    expect(outcomes).toEqual(['rejected', 'rejected']);
    expect(await exited).toEqual([0, null]);
  });
});

test('wakes flow again after Redis is emptied', async () => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  const messaging = await (await install('Redis', redis.url))();
  const { taken } = consume(messaging);
  await expectDelivery(messaging, taken);
  await redis.flush();
  await expectDelivery(messaging, taken);
});

test('events and questions about tools flow again after Redis crashes and comes back', async () => {
  const redis = await startServer('Redis');
  const start = await install('Redis', redis.url);
  const [gateway, worker] = [await start(), await start()];
  await worker.bus.answerFrom({ listTools: async () => ({ status: 'up', tools: [] }) });
  const heard: string[] = [];
  worker.bus.subscribe(({ runId }) => heard.push(runId));
  await redis.stop();
  gateway.bus.publish([{ type: 'signalled', runId: 'during' }]);
  expect(await gateway.bus.listTools('files', 'default')).toMatchObject({ status: 'down' });

  await redis.restart();
  await eventually(async () => {
    gateway.bus.publish([{ type: 'signalled', runId: 'after' }]);
    expect(heard).toContain('after');
    expect(await gateway.bus.listTools('files', 'default')).toMatchObject({ status: 'up' });
  });
});

test('a process that only listens hears events again after its connections have gone silent', async () => {
  const start = await install('Redis');
  const [gateway, { messaging: worker, proxy }] = [await start(), await behindProxy(start)];
  await worker.bus.answerFrom({ listTools: async () => ({ status: 'up', tools: [] }) });
  const heard = [];
  worker.bus.subscribe(({ runId }) => heard.push(runId));
  proxy.silence();
  await eventually(async () => {
    gateway.bus.publish([{ type: 'signalled', runId: 'after' }]);
    expect(heard).toContain('after');
    expect(await gateway.bus.listTools('files', 'default')).toMatchObject({ status: 'up' });
  });
});

test('a Redis that is down at the start is one clear error, without the password', async () => {
  const redis = await startServer('Redis');
  await redis.stop();
  const start = await install('Redis', redis.url.replace('//', '//:hunter2@'));
  const error = await start().catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'redis_unavailable', message: expect.stringContaining('Check REDIS_URL') });
  expect(error.message).not.toContain('hunter2');
});
