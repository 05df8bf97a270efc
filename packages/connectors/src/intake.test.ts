import { setTimeout as sleep } from 'node:timers/promises';
import { createLedger } from '@belay/testkit';
import { expect, onTestFinished, test, vi } from 'vitest';
import { httpService, open, serve } from '../test/harness.ts';
import { Intake } from './intake.ts';

const MB = 2 ** 20;

test('large messages are read while what is ahead of them fits, so the oldest always is, and small ones never wait', async () => {
  const intake = new Intake(2 * MB);
  const [first, second, third, small] = [{}, {}, {}, {}].map((peer) => intake.read(peer));
  expect([first.update(MB), second.update(MB), third.update(MB)]).toEqual([undefined, undefined, undefined]);
  expect(first.update(50 * MB)).toBeUndefined();
  const held = [second.update(2 * MB), third.update(2 * MB)];
  expect([...held, small.update(1000)]).toEqual([expect.any(Promise), expect.any(Promise), undefined]);
  first[Symbol.dispose]();
  for (const turn of held) await turn;
});

test('a sender that stalls in the middle of a large message does not keep the others waiting', async () => {
  const intake = new Intake(MB);
  const [stalled, waiting] = [intake.read({}), intake.read({})];
  void stalled.update(5 * MB);
  const turn = waiting.update(MB);
  expect(turn).toBeInstanceOf(Promise);
  await turn;
});

const service = (headers) => async () => {
  const port = await serve((_, response) => {
    const body = JSON.stringify('x'.repeat(3 * MB));
    // The server closes the connection at once, though it has said that it would keep it.
    response.writeHead(200, headers(body)).end(body, () => response.req.socket.end());
  });
  return httpService('Far', { url: `http://127.0.0.1:${port}` });
};
const server = (transport) => async () => {
  const ledger = createLedger();
  onTestFinished(() => ledger.dispose());
  const reached = transport
    ? { kind: transport, url: (await ledger.serve({ transport, revision: '2025-11-25' })).url, headers: {} }
    : { kind: 'stdio', ...ledger.stdio, cwd: ledger.dir };
  return { servers: new Map([['Far', { transport: reached, tools: new Map() }]]) };
};

test.each([
  ['a service with Content-Length', service((body) => ({ 'content-length': body.length }))],
  ['a service with chunks', service(() => ({}))],
  ['an MCP server on stdio', server()],
  ['an MCP server on HTTP', server('http')],
  ['an MCP server on HTTP+SSE', server('sse')],
])(
  'while earlier results are not recorded, a large one waits, and then comes whole without timing out (%s)',
  async (_, far) => {
    const intake = new Intake(MB);
    const isAsked = vi.spyOn(intake, 'isHoldingBack');
    const { send } = open(undefined, { resultBytes: 4 * MB, connectors: { intake, ...(await far()) } });
    const call = (timeoutMs) =>
      send({ kind: 'service', service: 'Far', method: 'large' }, { value: 3 * MB }, { timeoutMs });
    await call(60_000);
    intake.addUnrecorded(2 * MB);
    const outcome = call(1500);
    await vi.waitUntil(() => isAsked.mock.calls.length > 0, 20_000);
    expect(await Promise.race([outcome, sleep(50, 'waiting')])).toBe('waiting');
    intake.addUnrecorded(-2 * MB);
    expect((await outcome).value).toHaveLength(3 * MB);
  },
);
