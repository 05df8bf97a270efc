import { type ServerTransport, within } from '@belay/runtime';
import { errorCode, isJsonObject, parseJson } from '@belay/workflow-model';
import {
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { z } from 'zod';
import { FailureError } from '../../failure.ts';
import { httpAddress } from '../../http/http-address.ts';
import { HttpClient, NeverSent } from '../../http/http-client.ts';
import { failureOfBreak } from '../../http/http-failure.ts';
import { retryAfterMs } from '../../http/read-response.ts';
import type { Explanation, Link } from '../link.ts';
import type { ServerContext } from '../server-context.ts';
import { messageLimit } from '../wire/inbound.ts';
import { boundedResponse } from './bounded-response.ts';
import { explainStatus, holdsResult } from './explain-status.ts';

const GOODBYE_MS = 1000;

/** Resuming asks for the rest of a stream by its last event id. It does not send the request again. */
const RESUMING = {
  initialReconnectionDelay: 200,
  maxReconnectionDelay: 2000,
  reconnectionDelayGrowFactor: 3,
  maxRetries: 2,
};

export function httpLink(settings: Exclude<ServerTransport, { kind: 'stdio' }>, context: ServerContext): Link {
  const { url, headers } = httpAddress(settings, `The server "${context.name}"`, context.definedAt);
  // Only the origin is ever shown, since some services put a key in the path.
  const where = `The server "${context.name}" at ${url.origin}`;
  const { definedAt, unsentStatuses, bearer } = context;
  const peer = { source: where, definedAt, unsentStatuses, hasOAuth: bearer !== undefined };
  const client = new HttpClient(context.guard, context.intake);
  /** The redirects that the handshake met. A call goes straight to where they led, and is never sent a second time. */
  const moved = new Map<string, URL>();
  let streamError: unknown;
  let whyClosed: string | undefined;
  let closing: Promise<void> | undefined;

  function exchange(to: URL, init: RequestInit) {
    const send = async (sent: RequestInit) => {
      const incoming = await client.request(to, sent);
      return { ...incoming, response: await boundedResponse(incoming, init.body, messageLimit(context.resultBytes)) };
    };
    if (!bearer) return send(init);
    return bearer.request(to, init, send, async ({ response }) => holdsResult(await response.clone().text()));
  }

  async function fetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
    const isPost = init.method === 'POST';
    const asked = new URL(address);
    const incoming = await exchange(moved.get(asked.href) ?? asked, init).catch((error: unknown) => {
      if (!isPost) streamError = error;
      throw error;
    });
    const { response } = incoming;
    const { status } = response;
    if (status < 300) return response;
    const sent = typeof init.body === 'string' ? parseJson(init.body) : undefined;
    const isCall = isJsonObject(sent) && sent.method === 'tools/call';
    const next = URL.parse(response.headers.get('location') ?? '', asked.href);
    if (!isCall && (status === 307 || status === 308) && next?.origin === asked.origin) {
      for (const [from, to] of moved) if (to.href === asked.href) moved.set(from, next);
      moved.set(asked.href, next);
    }
    // Throw here. If the SDK got this response, it would lose the status, quote the server's text, or send a redirected
    // call again.
    if (isPost && status >= (isCall ? 300 : 400)) {
      const details = { status, text: await response.text(), waitMs: retryAfterMs(incoming.headers), isCall };
      throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `HTTP ${status}`, details);
    }
    return response;
  }

  function explain(error: unknown): Explanation | undefined {
    if (error instanceof FailureError) return { failure: error.failure };
    if (error instanceof NeverSent) return { failure: failureOfBreak(error, where), reconnect: true };
    if (error instanceof SdkHttpError) {
      const { text, waitMs, isCall } = error.data;
      return explainStatus(peer, {
        isCall: isCall === true,
        status: error.status,
        body: text,
        retryAfterMs: typeof waitMs === 'number' ? waitMs : undefined,
        hadSession: transport instanceof SSEClientTransport || transport.sessionId !== undefined,
      });
    }
    if (error instanceof SseError) {
      return error.code && error.code >= 300 ? explainStatus(peer, { status: error.code }) : explain(streamError);
    }
    const code = errorCode(error);
    if (code && /^E[A-Z]+$/.test(code)) return { failure: failureOfBreak(error, where) };
    if (
      code === SdkErrorCode.ClientHttpUnexpectedContent ||
      error instanceof SyntaxError ||
      error instanceof z.core.$ZodError
    ) {
      const message = `${where} answered with something other than MCP.`;
      return { failure: { kind: 'interrupted', message }, isNotMcp: true };
    }
    return error instanceof Error ? explain(error.cause) : undefined;
  }

  const options = { fetch, requestInit: { headers } };
  const transport =
    settings.kind === 'sse'
      ? new SSEClientTransport(url, options)
      : new StreamableHTTPClientTransport(url, { ...options, reconnectionOptions: RESUMING });

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport)
      await within(GOODBYE_MS, transport.terminateSession()).catch(() => undefined);
    await transport.close();
    client.close();
  }

  // HTTP+SSE has one stream for all answers. Left alone, it would reconnect into a session that knows none of them.
  transport.onerror = (error) => {
    if (!(error instanceof SseError) || closing) return;
    whyClosed = `${where} broke its event stream.`;
    // The event source starts its timer after this handler returns, and only a later close stops it.
    closing = Promise.resolve().then(close);
  };

  return {
    transport,
    explain,
    isHeldBack: client.isHeldBack,
    whyClosed: () => whyClosed,
    close: () => (closing ??= close()),
  };
}
