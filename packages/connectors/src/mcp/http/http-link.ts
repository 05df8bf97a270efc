import type { ServerTransport } from '@belay/runtime';
import { errorCode } from '@belay/workflow-model';
import {
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { FailureError } from '../../failure.ts';
import { explainBreak } from '../../http/explain-break.ts';
import { httpAddress } from '../../http/http-address.ts';
import { HttpClient, NeverConnected } from '../../http/http-client.ts';
import { retryAfterMs } from '../../http/retry-after.ts';
import { within } from '../../within.ts';
import type { Explanation, Link } from '../link.ts';
import type { ServerContext } from '../server-context.ts';
import { messageLimit } from '../wire/inbound.ts';
import { boundedResponse } from './bounded-response.ts';
import { explainStatus } from './explain-status.ts';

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
  const client = new HttpClient(context.guard);
  let streamError: unknown;
  let whyClosed: string | undefined;
  let closing: Promise<void> | undefined;

  async function fetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
    const isPost = init.method === 'POST';
    const incoming = await client.request(new URL(address), init).catch((error: unknown) => {
      if (!isPost) streamError = error;
      throw error;
    });
    const response = await boundedResponse(incoming, init.body, messageLimit(context.resultBytes));
    // The SDK would drop the status of these, or quote the server's text.
    if (isPost && response.status >= 400) {
      const details = { status: response.status, text: await response.text(), waitMs: retryAfterMs(incoming.headers) };
      throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, `HTTP ${response.status}`, details);
    }
    return response;
  }

  function explain(error: unknown): Explanation | undefined {
    if (error instanceof FailureError) return { failure: error.failure };
    if (error instanceof NeverConnected) return { failure: explainBreak(error, where), reconnect: true };
    if (error instanceof SdkHttpError) {
      const { text, waitMs } = error.data;
      return explainStatus(context.definedAt, where, {
        status: error.status,
        body: text,
        retryAfterMs: typeof waitMs === 'number' ? waitMs : undefined,
        hadSession: transport instanceof SSEClientTransport || transport.sessionId !== undefined,
      });
    }
    if (error instanceof SseError) {
      return error.code && error.code >= 300
        ? explainStatus(context.definedAt, where, { status: error.code })
        : explain(streamError);
    }
    const code = errorCode(error);
    if (code && /^E[A-Z]+$/.test(code)) return { failure: explainBreak(error, where) };
    if (code === SdkErrorCode.ClientHttpUnexpectedContent || error instanceof SyntaxError) {
      return { failure: { kind: 'interrupted', message: `${where} answered with something other than MCP.` } };
    }
    return error instanceof Error ? explain(error.cause) : undefined;
  }

  const options = { fetch, requestInit: { headers } };
  const transport =
    settings.kind === 'sse'
      ? new SSEClientTransport(url, options)
      : new StreamableHTTPClientTransport(url, { ...options, reconnectionOptions: RESUMING });

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) await within(GOODBYE_MS, transport.terminateSession());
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

  return { transport, explain, whyClosed: () => whyClosed, close: () => (closing ??= close()) };
}
