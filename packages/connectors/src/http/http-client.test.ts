import { once } from 'node:events';
import { createServer as createSecureServer } from 'node:https';
import { createServer, type LookupFunction, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetchByProxyRules } from '@belay/runtime';
import { createCertificate, serveOnLoopback } from '@belay/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../test/harness.ts';
import { LEASE_RAN_OUT, withWriteCheck } from '../write-check.ts';
import { type HostGuard, HttpClient, HttpClients, NeverSent } from './http-client.ts';

const OK = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';
const POST = { method: 'POST', body: '{}' };

function newClient(guard?: HostGuard): HttpClient {
  const client = new HttpClient(guard);
  onTestFinished(() => client.close());
  return client;
}

/** A TCP server that counts the requests that it gets. `answer` is given each one's socket and number. */
async function rawServer(answer: (socket: Socket, count: number) => unknown) {
  const sockets: Socket[] = [];
  const seen = { requests: 0, sockets };
  const server = createServer((socket) => {
    sockets.push(socket.on('error', () => undefined));
    socket.on('data', () => void answer(socket, ++seen.requests));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const { port } = Object(server.address());
  return { seen, server, url: new URL(`http://127.0.0.1:${port}`) };
}

test('a refused connection counts as never sent', async () => {
  const { server, url } = await rawServer(() => undefined);
  await once(server.close(), 'close');
  await expect(newClient().request(url, POST)).rejects.toStrictEqual(new NeverSent('ECONNREFUSED'));
});

test('the client and fetch both say how to trust a certificate whose signer is not known', async () => {
  const server = createSecureServer(await createCertificate('localhost'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = new URL(`https://127.0.0.1:${Object(server.address()).port}`);
  await expect(newClient().request(url, POST)).rejects.toThrow('name that in NODE_EXTRA_CA_CERTS');
  await expect(fetchByProxyRules(url)).rejects.toThrow('name that in NODE_EXTRA_CA_CERTS');
});

test('a failed TLS handshake counts as never sent', async () => {
  const { url } = await rawServer((socket) => socket.end(OK));
  url.protocol = 'https:';
  await expect(newClient().request(url, POST)).rejects.toBeInstanceOf(NeverSent);
});

test.each([
  ['GET', 'end'],
  ['POST', 'end'],
  ['GET', 'resetAndDestroy'],
  ['POST', 'resetAndDestroy'],
] as const)('a %s whose reused connection gets %s() may have arrived, and is not sent again', async (method, end) => {
  const { seen, url } = await rawServer((socket, count) => (count === 1 ? socket.write(OK) : socket[end]()));
  const client = newClient();
  await text((await client.request(url, { method })).body);
  await sleep(20);
  await expect(client.request(url, { method })).rejects.toMatchObject({ code: 'ECONNRESET' });
  await sleep(50);
  expect([seen.requests, seen.sockets.length]).toEqual([2, 1]);
});

test('concurrent requests never share a connection, so a broken one repeats none of them', async () => {
  const { seen, url } = await rawServer((socket) => socket.destroy());
  const client = newClient();
  const results = await Promise.allSettled(Array.from({ length: 5 }, () => client.request(url, {})));
  await sleep(50);
  expect(results).toMatchObject(Array.from({ length: 5 }, () => ({ reason: { code: 'ECONNRESET' } })));
  expect([seen.requests, seen.sockets.length]).toEqual([5, 5]);
});

test('a request aborted before it has a connection rejects at once, and is never written', async () => {
  const { seen, url } = await rawServer((socket) => socket.write(OK));
  const resolved = Promise.withResolvers<void>();
  const lookup: LookupFunction = (_name, _options, done) =>
    void resolved.promise.then(() => done(null, [{ address: '127.0.0.1', family: 4 }]));
  url.hostname = 'localhost';
  const aborter = new AbortController();
  const request = newClient(() => lookup).request(url, { ...POST, signal: aborter.signal });
  aborter.abort();
  await expect(request).rejects.toMatchObject({ name: 'AbortError' });
  resolved.resolve();
  await expect.poll(() => seen.sockets[0]?.closed).toBe(true);
  expect(seen.requests).toBe(0);
});

test('a request aborted after it was written is not sent again', async () => {
  const aborter = new AbortController();
  const { seen, url } = await rawServer(() => aborter.abort());
  await expect(newClient().request(url, { signal: aborter.signal })).rejects.toMatchObject({ name: 'AbortError' });
  await sleep(50);
  expect([seen.requests, seen.sockets.length]).toEqual([1, 1]);
});

test('closing the client ends a TLS handshake that hangs', async () => {
  const client = newClient();
  const { seen, url } = await rawServer(() => client.close());
  url.protocol = 'https:';
  await expect(client.request(url, POST)).rejects.toBeInstanceOf(NeverSent);
  await expect.poll(() => seen.sockets[0]?.closed).toBe(true);
});

test('a redirect is returned, and not followed', async () => {
  const { seen, url } = await rawServer((socket) => socket.end('HTTP/1.1 307 Moved\r\nlocation: /next\r\n\r\n'));
  expect(await newClient().request(url, POST)).toMatchObject({ status: 307, headers: { location: '/next' } });
  expect(seen.requests).toBe(1);
});

test('a response may take an hour to start, and another to end', async () => {
  const arrived = Promise.withResolvers<Socket>();
  const { url } = await rawServer(arrived.resolve);
  // undici counts its timeouts in ticks of its own clock, which this moves on.
  const { tick } = await vi.importActual<{ tick: (ms: number) => void }>('undici/lib/util/timers.js');
  const passAnHour = () => [0, 3_600_000, 0].forEach((ms) => tick(ms));
  const request = newClient().request(url, POST);
  const socket = await arrived.promise;
  passAnHour();
  socket.write(OK.slice(0, -1));
  const { body } = await request;
  passAnHour();
  socket.write('k');
  expect(await text(body)).toBe('ok');
});

test.each(['', 'content-length: 1000000\r\n'])('a slow reader gets all of a closing response (%j)', async (length) => {
  const head = `HTTP/1.1 200 OK\r\nconnection: close\r\n${length}\r\n`;
  const { url } = await rawServer((socket) => socket.end(head + 'x'.repeat(1e6)));
  let bytes = 0;
  for await (const chunk of (await newClient().request(url, POST)).body) bytes += await sleep(5, chunk.length);
  expect(bytes).toBe(1e6);
});

test.each(['', 'connection: close\r\n'])('a body that is cut short fails its reader (%j)', async (header) => {
  const { url } = await rawServer((socket) => socket.end(`HTTP/1.1 200 OK\r\n${header}content-length: 9\r\n\r\nok`));
  await expect(text((await newClient().request(url, POST)).body)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test("a URL's user name and password are sent as basic authorization", async () => {
  const port = await serve((request, response) => response.end(request.headers.authorization));
  const { body } = await newClient().request(new URL(`http://ada:p%40ss@127.0.0.1:${port}`), POST);
  expect(await text(body)).toBe(`Basic ${btoa('ada:p@ss')}`);
});

test("a namespace reuses its own connection, and never another's", async () => {
  const { seen, url } = await rawServer((socket) => socket.write(OK));
  const clients = new HttpClients();
  onTestFinished(() => clients.close());
  for (const namespace of ['a', 'b', 'a', 'b']) {
    await text((await clients.of(namespace).request(url, {})).body);
    await sleep(10);
  }
  expect(seen.sockets).toHaveLength(2);
});

test('a slow reader gets all of a response, though the server closes the connection after it', async () => {
  const sent = 'x'.repeat(512 * 1024);
  const { url, seen } = await rawServer((socket) =>
    socket.end(`HTTP/1.1 200 OK\r\ncontent-length: ${sent.length}\r\n\r\n${sent}`),
  );
  const { body } = await newClient().request(url, POST);
  await vi.waitFor(() => expect(seen.sockets[0].writableFinished).toBe(true));
  let length = 0;
  for await (const chunk of body) length += await sleep(2, chunk.length);
  expect(length).toBe(sent.length);
});

test.each([204, 304])('a %i has no body, whatever its Content-Length says', async (status) => {
  const { url } = await rawServer((socket) => socket.write(`HTTP/1.1 ${status} Done\r\ncontent-length: 5\r\n\r\n`));
  const response = await newClient().request(url, POST);
  expect([response.status, await text(response.body)]).toEqual([status, '']);
});

test('a 100 Continue that nobody asked for is named as the cause, and the request counts as sent', async () => {
  const { url, seen } = await rawServer((socket) => socket.write(`HTTP/1.1 100 Continue\r\n\r\n${OK}`));
  const error = await newClient()
    .request(url, POST)
    .catch((thrown) => thrown);
  expect(error.message).toContain('100 Continue');
  expect([error instanceof NeverSent, seen.requests]).toEqual([false, 1]);
});

/** Makes a raw server the proxy. It is given each request's method, and its number. */
async function behindProxy(answer: (socket: Socket, method: string, count: number) => unknown) {
  const methods: string[] = [];
  const server = createServer((socket) =>
    socket
      .on('error', () => undefined)
      .on('data', (bytes) => {
        const [method] = /^(CONNECT|POST)/.exec(bytes.toString()) ?? [];
        if (method) answer(socket, method, methods.push(method));
      }),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  vi.stubEnv('http_proxy', `http://127.0.0.1:${Object(server.address()).port}`).stubEnv('no_proxy', '');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  const client = newClient();
  return { methods, post: () => client.request(new URL('http://tool.test'), POST) };
}

test('a wrong password is named also by a proxy that refuses tunnels before it looks at passwords', async () => {
  const { post } = await behindProxy((socket, method) =>
    socket.end(`HTTP/1.1 ${method === 'CONNECT' ? 403 : 407} -\r\ncontent-length: 0\r\n\r\n`),
  );
  await expect(post()).rejects.toMatchObject({ failure: { kind: 'refused', code: 'proxy_unauthorized' } });
});

test('a proxy that once dropped a connection is asked for a tunnel again', async () => {
  const { methods, post } = await behindProxy((socket, _, count) =>
    count === 1 ? socket.destroy() : socket.end(count === 2 ? OK : 'HTTP/1.1 503 -\r\ncontent-length: 0\r\n\r\n'),
  );
  expect(await text((await post()).body)).toBe('ok');
  await expect(post()).rejects.toBeInstanceOf(NeverSent);
  expect(methods).toEqual(['CONNECT', 'POST', 'CONNECT']);
});

test('a request is not written if the lease runs out while it waits for its connection', async () => {
  const paths = [];
  const server = await serveOnLoopback((request, response) => response.end(String(paths.push(request.url))));
  onTestFinished(() => server.close());
  const client = newClient();
  const at = (path) => new URL(path, `http://127.0.0.1:${server.port}`);
  let isHeld = true;
  const late = withWriteCheck({ mayWrite: () => isHeld }, () => client.request(at('/late'), POST));
  isHeld = false;
  await expect(late).rejects.toMatchObject({ failure: LEASE_RAN_OUT });
  await text((await withWriteCheck({ mayWrite: () => true }, () => client.request(at('/held'), POST))).body);
  expect(paths).toEqual(['/held']);
});
