import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { FairLimit } from '@belay/runtime';
import { expect, onTestFinished, test } from 'vitest';
import { Connection } from './connection.ts';

const REPLY_BYTES = 64 * 1024 * 1024;

/** A connection with one large write under way, to a client that has not begun to read. */
async function sendingLargeReply() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect((server.address() as { port: number }).port, '127.0.0.1').on('error', () => undefined);
  const [socket] = await once(server, 'connection');
  onTestFinished(() => {
    client.destroy();
    socket.destroy();
    server.close();
  });
  const budget = new FairLimit(1024);
  socket.on('error', () => undefined).write(Buffer.alloc(REPLY_BYTES));
  const connection = new Connection(socket, budget);
  connection.check(0, false, false);
  return { client, socket, budget, connection };
}

test('unsent bytes count against the budget until the connection is gone', async () => {
  const { socket, budget, connection } = await sendingLargeReply();
  expect(budget.held).toBe(REPLY_BYTES);
  socket.destroy();
  connection.close();
  expect(budget.held).toBe(0);
});

test.each([
  ['a minute', false, 60_000],
  ['3 seconds while others wait for memory', true, 3000],
])('a client that takes nothing is cut off after %s', async (_, othersWait, ms) => {
  const { socket, connection } = await sendingLargeReply();
  connection.check(ms - 1, false, othersWait);
  expect(socket.destroyed).toBe(false);
  connection.check(1, false, othersWait);
  expect(socket.destroyed).toBe(true);
});

test('a slow client that makes progress within one large write is not cut off, though others wait', async () => {
  const { client, socket, connection } = await sendingLargeReply();
  for (const pauseMs of [2000, 10_000, 10_000]) {
    connection.check(pauseMs, false, true);
    const unsent = socket._handle.writeQueueSize;
    while (socket._handle.writeQueueSize === unsent) {
      client.read();
      await nextTurn();
    }
    connection.check(100, false, true);
  }
  expect([socket.destroyed, socket.writableLength]).toEqual([false, REPLY_BYTES]);
});
