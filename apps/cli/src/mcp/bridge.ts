import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { BelayError } from '@belay/workflow-model';
import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { failureFor, lineFor, readLine, refusalIn } from './lines.ts';
import type { Upstream } from './upstream.ts';

/** How long to wait for replies to pending requests after standard input closes. A signal ends the wait early. */
const LAST_REPLIES_MS = 5000;

interface Pending {
  readonly request: JSONRPCRequest;
  readonly abort: AbortController;
  readonly ended: PromiseWithResolvers<void>;
}

/** Carries messages between standard input and output and Streamable HTTP, in whichever revision the client speaks. */
export async function bridge(upstream: Upstream, write: (line: string) => void, stopping: AbortSignal): Promise<void> {
  const broken = new BelayError(
    'connection_lost',
    `The connection to the server broke before it answered. ${upstream.adviceOnRepeat}`,
  );
  const pending = new Map<RequestId, Pending>();
  const http = new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), {
    async fetch(_, init) {
      const response = await upstream.fetch(init);
      if (response.headers.get('content-type')?.includes('problem+json')) throw refusalIn(await response.json());
      return response;
    },
    reconnectionOptions: {
      initialReconnectionDelay: 5000,
      maxReconnectionDelay: 30_000,
      reconnectionDelayGrowFactor: 1.5,
      maxRetries: Number.POSITIVE_INFINITY,
    },
  });
  const take = (id: RequestId | undefined): Pending | undefined => {
    const found = id === undefined ? undefined : pending.get(id);
    if (found) pending.delete(found.request.id);
    found?.ended.resolve();
    return found;
  };
  const deliver = (message: JSONRPCMessage) => {
    const request = 'method' in message ? undefined : take(message.id)?.request;
    if (request?.method === 'initialize' && 'result' in message)
      http.setProtocolVersion(String(message.result.protocolVersion));
    write(lineFor(message, request));
  };
  const forward = async (message: JSONRPCMessage) => {
    if (!isJSONRPCRequest(message)) {
      const id = 'method' in message && message.method === 'notifications/cancelled' && message.params?.requestId;
      const cancelled = typeof id === 'string' || typeof id === 'number' ? take(id) : undefined;
      // From 2026-07-28 a call is cancelled by closing its stream. Before that, only the notification cancels it.
      if (!cancelled || http.sessionId !== undefined) await http.send(message).catch(() => undefined);
      return cancelled?.abort.abort();
    }
    const own: Pending = { request: message, abort: new AbortController(), ended: Promise.withResolvers() };
    const fail = (error: unknown) => {
      if (pending.get(message.id) === own) deliver(failureFor(message, error));
    };
    pending.set(message.id, own);
    await http.send(message, { requestSignal: own.abort.signal, onRequestStreamEnd: () => fail(broken) }).catch(fail);
  };
  http.onmessage = deliver;
  await http.start();
  // Read as Latin-1, which keeps every byte. A line that is not UTF-8 can then be refused, and U+2028 inside a string
  // does not split its line.
  const input = process.stdin.setEncoding('latin1');
  for await (const line of createInterface({ input, crlfDelay: Infinity, signal: stopping })) {
    if (line.trim() === '') continue;
    const { messages, refusal } = readLine(Buffer.from(line, 'latin1'));
    if (refusal) write(refusal);
    for (const message of messages) {
      // Wait for `initialize` to finish, since later messages need its session id.
      if (isJSONRPCRequest(message) && message.method === 'initialize') await forward(message);
      else void forward(message);
    }
  }
  const awaited = [...pending.values()].filter(({ request }) => request.method !== 'subscriptions/listen');
  await Promise.race([
    Promise.all(awaited.map(({ ended }) => ended.promise)),
    sleep(LAST_REPLIES_MS, undefined, { signal: stopping }).catch(() => undefined),
  ]);
  pending.clear();
  await http.close();
}
