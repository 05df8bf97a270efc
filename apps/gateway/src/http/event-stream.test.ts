import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sendEventStream } from './event-stream.ts';

test('updates are taken no faster than the client reads them, and no more once it has left', async () => {
  let [taken, closed, raw] = [0, false, undefined];
  async function* endless() {
    try {
      for (; taken < 10_000; taken++)
        yield { id: String(taken), update: { type: 'step_started', input: 'x'.repeat(100_000) } };
    } finally {
      closed = true;
    }
  }
  const server = createServer((_, response) => {
    const left = new AbortController();
    raw = response.once('close', () => left.abort());
    void sendEventStream({ hijack: () => ({ raw }) }, endless(), left.signal);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');

  const [response] = await once(get(`http://127.0.0.1:${(server.address() as { port: number }).port}`), 'response');
  await vi.waitFor(() => expect(raw.socket.writableLength).toBeGreaterThan(0), { timeout: 30_000 });
  expect(raw.writableLength).toBeLessThan(300_000);
  response.destroy();

  await vi.waitFor(() => expect(closed).toBe(true), { timeout: 30_000 });
  expect(taken).toBeLessThan(1000);
});
