import { once } from 'node:events';
import { connect } from 'node:net';
import { createServer, getCACertificates, setDefaultCACertificates } from 'node:tls';
import { createCertificate, sharedRedisUrl, startRedis, startSentinel } from '@belay/testkit';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { readRedisUrl } from '../src/redis-url.ts';
import { consume, eventually, expectDelivery, install } from './installation.ts';

const open = async (url) => (await install('Redis', url))();

test('every TLS connection names the server, as hosted services ask, and checks its certificate', async () => {
  const certificate = await createCertificate('localhost', 'cache.test');
  const names = [];
  const front = createServer(certificate, (socket) => {
    names.push(socket.servername);
    const redis = connect(Number(new URL(sharedRedisUrl()).port), '127.0.0.1');
    for (const [from, to] of [
      [socket, redis],
      [redis, socket],
    ])
      from.on('error', () => to.destroy()).pipe(to);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const trusted = getCACertificates();
  onTestFinished(() => {
    front.close();
    setDefaultCACertificates(trusted);
  });
  const { port } = front.address();
  await expect(open(`rediss://localhost:${port}`)).rejects.toMatchObject({
    code: 'bad_settings',
    message: expect.stringContaining('self-signed certificate'),
  });

  setDefaultCACertificates([certificate.cert]);
  for (const [url, name] of [
    [`rediss://localhost:${port}`, 'localhost'],
    [`rediss://127.0.0.1:${port}?servername=cache.test`, 'cache.test'],
  ]) {
    const messaging = await open(url);
    await expectDelivery(messaging, consume(messaging).taken);
    expect(new Set(names.splice(0))).toEqual(new Set([name]));
  }
});

test('through Sentinel, wakes and messages follow the primary when it dies', async () => {
  const secured = { requirepass: 'p@ss/word', masterauth: 'p@ss/word', 'repl-diskless-sync-delay': '0' };
  const first = await startRedis(secured);
  const primary = `127.0.0.1 ${new URL(first.url).port}`;
  const second = await startRedis({ ...secured, replicaof: primary });
  const ask = async (url, password, ...command) => {
    const client = new Redis(url, { password });
    return client.call(...command).finally(() => client.disconnect());
  };
  const infoOf = ({ url }) => ask(url, 'p@ss/word', 'INFO', 'replication');
  await eventually(async () => expect(await infoOf(second)).toContain('master_link_status:up'));
  const sentinel = await startSentinel([
    'requirepass watch',
    `sentinel monitor main ${primary} 1`,
    'sentinel auth-pass main p@ss/word',
    'sentinel down-after-milliseconds main 1000',
    'sentinel failover-timeout main 2000',
  ]);
  for (const server of [first, second, sentinel]) onTestFinished(() => server.stop());

  // The first sentinel of the list is away.
  const urlOf = (name, password) =>
    `redis+sentinel://:p%40ss%2Fword@127.0.0.1:1,${new URL(sentinel.url).host}/${name}/2?sentinel_password=${password}`;
  await expect(open(urlOf('other', 'watch'))).rejects.toMatchObject({
    code: 'bad_settings',
    message: expect.stringContaining('they watch no primary of that name'),
  });
  for (const [url, words] of [
    [urlOf('main', 'wrong'), 'sentinel_password is missing or wrong'],
    [urlOf('main', ''), 'sentinel_password is missing or wrong'],
    [sentinel.url.replace('//', '//:watch@'), 'it is a sentinel'],
    [first.url, 'it wants a password'],
    [`${sharedRedisUrl()}/99`, 'DB index is out of range'],
  ])
    await expect(open(url)).rejects.toMatchObject({ code: 'bad_settings', message: expect.stringContaining(words) });

  const messaging = await open(urlOf('main', 'watch'));
  const { taken } = consume(messaging);
  await expectDelivery(messaging, taken);
  await first.stop();
  await eventually(async () => expect(await infoOf(second)).toContain('role:master'));
  await expectDelivery(messaging, taken);
  await eventually(async () =>
    expect(await ask(second.url, 'p@ss/word', 'PUBSUB', 'CHANNELS', 'belay*')).not.toEqual([]),
  );
});

test.each([
  'redis+sentinel://:hunter2@host:26379',
  'redis+sentinel://a,,b/main',
  'redis://:hun/ter2@host',
  'redis://me:12/hunter2@host',
  'redis://me:12?hunter2@host',
  'redis://:hun%ter2@host',
])('%s is refused with the right form, and is not quoted', (url) => {
  expect(() => readRedisUrl(url)).toThrow(/^REDIS_URL is not of the form (?!.*hun)/);
});

test("a plus in the sentinels' password stays one", () => {
  expect(readRedisUrl('redis+sentinel://host/main?sentinel_password=a+b%20c').sentinelPassword).toBe('a+b c');
});
