import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ADMIN_KEY } from '@belay/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { mcp, stackForFile, steps } from './stack.ts';

// Every large payload here is larger than the whole budget, so each has to go alone.
const { api } = await stackForFile({ settings: { limits: { request_memory: '256 KiB' } } });

const BYTES = 300_000;
const LARGE = 'x'.repeat(BYTES);
/** More than the kernel buffers for a client that does not read. */
const HUGE_BYTES = 12_000_000;

const giving = (id, ...sizes) =>
  steps(id, ...sizes.map((value, n) => mcp(`s${n}`, 'large', { value }, { output: 'got' })), {
    id: 'end',
    type: 'end',
    result: '$got',
  });
const echo = steps('echo', { id: 'end', type: 'end', result: '$input' });
const large = await api.run(giving('large', BYTES, BYTES));
const times = (count, task) => Promise.all(Array.from({ length: count }, (_, n) => task(n)));

/** Sends the head of a request, and reads nothing yet. */
function begin(line, ...headers) {
  const { hostname, port, host } = new URL(api.url);
  const socket = connect(Number(port), hostname).on('error', () => undefined);
  socket.write([`${line} HTTP/1.1`, `Host: ${host}`, ...headers, '', ''].join('\r\n'));
  onTestFinished(() => void socket.destroy());
  return socket;
}

test('replies that are larger than the budget all arrive whole', async () => {
  const paths = [`/runs/${large.id}`, `/runs/${large.id}/steps`, `/runs/${large.id}/events`, '/runs'];
  const replies = await times(12, (n) => api.send('GET', paths[n % paths.length]));
  expect(replies.map(({ text }) => text.split(LARGE).length - 1).slice(0, 4)).toEqual([4, 3, 3, 1]);
  expect(new Set(replies.map(({ text }) => text)).size).toBe(paths.length);
});

test('requests that send a large body and then read several large results do not deadlock', async () => {
  const replies = await times(4, () =>
    api.ok('POST', '/workflows/execute', { workflow: giving('both', BYTES, BYTES), input: { LARGE } }),
  );
  for (const { results } of replies) expect(JSON.stringify(results.s0) + JSON.stringify(results.s1)).toContain(LARGE);
});

test('a large launch that is repeated under its key gets the stored reply', async () => {
  const launch = () => api.ok('POST', '/runs', { workflow: echo, input: { LARGE } }, { 'idempotency-key': 'large' });
  const [first, ...repeats] = await times(3, launch);
  expect(first.input).toEqual({ LARGE });
  expect(repeats).toEqual([first, first]);
});

test('each large call of an MCP batch is answered', async () => {
  const params = { name: 'get_case_state', arguments: { caseId: large.id } };
  const batch = [1, 2, 3].map((id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params }));
  const { text } = await api.send('POST', '/mcp', batch, { accept: 'application/json, text/event-stream' });
  expect(text.split('\n').filter((line) => line.includes(LARGE))).toHaveLength(3);
});

test('WebSockets with large first messages each get their result', async () => {
  const outputs = await times(3, (n) => {
    const headers = n === 0 ? {} : { authorization: `Bearer ${ADMIN_KEY}` };
    const socket = new WebSocket(`${api.url.replace('http', 'ws')}/ws/execute/large-${n}`, { headers });
    socket.on('open', () => socket.send(JSON.stringify({ api_key: ADMIN_KEY, workflow: echo, input: { LARGE } })));
    let last;
    socket.on('message', (data: Buffer) => (last = JSON.parse(data.toString())));
    return once(socket, 'close').then(() => last.result.output);
  });
  expect(outputs).toEqual([{ LARGE }, { LARGE }, { LARGE }]);
});

test('a stalled event reader is cut off for one that waits, and small reads go on meanwhile', async () => {
  const [huge, small] = [await api.run(giving('huge', HUGE_BYTES)), await api.run(echo, { small: true })];
  const stalled = begin(`GET /runs/${huge.id}/events`, `Authorization: Bearer ${ADMIN_KEY}`);
  let text = '';
  // It stops reading once the large event has begun.
  while (!text.includes('xxxx')) {
    await once(stalled, 'readable');
    text += stalled.read() ?? '';
  }

  const order: string[] = [];
  await Promise.all([
    api.ok('GET', `/runs/${large.id}`).then(() => order.push('large')),
    api.ok('GET', `/runs/${small.id}`).then(() => order.push('small')),
  ]);

  expect(order).toEqual(['small', 'large']);
  expect(Buffer.concat(await stalled.toArray()).length).toBeLessThan(HUGE_BYTES - text.length);
  const lastWhole = [...text.matchAll(/^id: (.*)$/gm)].at(-2)?.[1];
  const resumed = await api.send('GET', `/runs/${huge.id}/events`, undefined, { 'last-event-id': lastWhole });
  expect(resumed.text.length).toBeGreaterThan(HUGE_BYTES);
});

test('a sender with no key that stalls in a large body is cut off for one that waits', async () => {
  const stalled = begin('POST /hooks/any', 'Content-Type: application/json', `Content-Length: ${2 * BYTES}`);
  stalled.resume().write(LARGE);
  // The first launch may get in ahead of the stalled body.
  while (!stalled.closed) {
    expect((await api.launch(echo, { LARGE })).input).toEqual({ LARGE });
    await sleep(50);
  }
  expect(stalled.bytesRead).toBe(0);
});
