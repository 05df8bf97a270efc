import { type Json, parseJson } from '@belay/workflow-model';
import { createParser } from 'eventsource-parser';
import { type Failure, FailureError } from '../failure.ts';
import type { HttpClient, HttpResponse } from '../http/http-client.ts';
import {
  adviceOnNewToken,
  failureOfBreak,
  failureOfStatus,
  type HttpPeer,
  refusalOfRedirect,
} from '../http/http-failure.ts';
import { readErrorBody, resultBody, retryAfterMs, streamedBody } from '../http/read-response.ts';
import type { Bearer } from '../oauth/bearer.ts';
import { proofOfStatus } from '../proof.ts';
import { resultTooLarge } from '../results/call-result.ts';

export interface AgentEndpoint extends HttpPeer {
  readonly client: HttpClient;
  readonly bearer?: Bearer | undefined;
  readonly resultBytes: number;
  /** Called for each request, because a handoff token can be used only once. */
  readonly headers: () => Promise<Headers>;
}

export interface AgentRequest {
  readonly url: URL;
  readonly version: string;
  /** With no body, the request is a GET. */
  readonly body?: object;
  readonly hasHistory?: boolean;
  readonly wantsStream?: boolean;
}

/** What follows a stream's first event. It holds a connection until it is closed. */
export interface AgentEvents {
  readonly rest: AsyncIterable<Json>;
  readonly close: () => void;
}

export interface AgentReply {
  readonly status: number;
  /** Undefined if it is not JSON. Of a stream, the first event. */
  readonly body: Json | undefined;
  readonly events?: AgentEvents;
}

const A2A_TYPES = /^application\/(a2a\+)?json/i;
const DENIED = 'Check its headers under a2a_agents, or for a handoff that it trusts this issuer and has this very url.';

/**
 * Gives a success, or a 4xx that may hold an A2A error. For all else it throws a `FailureError` that says whether the
 * request can have had an effect. `sentBytes` is the size of what the call has sent to the agent.
 */
export async function agentFetch(
  endpoint: AgentEndpoint,
  { url, version, body, hasHistory, wantsStream }: AgentRequest,
  signal: AbortSignal,
  sentBytes = 0,
): Promise<AgentReply> {
  const { source, client, bearer, resultBytes } = endpoint;
  const headers = new Headers({ accept: 'application/json, application/a2a+json', 'a2a-version': version });
  if (wantsStream) headers.set('accept', 'text/event-stream, application/json');
  if (body) headers.set('content-type', 'application/json');
  const send = async (init: RequestInit) => {
    const all = new Headers(init.headers);
    for (const [name, value] of await endpoint.headers()) if (!bearer || name !== 'authorization') all.set(name, value);
    return client.request(url, { ...init, headers: all });
  };
  // A history repeats Belay's own message, and often the result. Neither should count against the result's limit.
  const mostBytes = hasHistory ? 2 * (resultBytes + sentBytes) : resultBytes;
  try {
    const method = body ? 'POST' : 'GET';
    const init = { method, headers, body: body && JSON.stringify(body), signal };
    const incoming = await (bearer ? bearer.request(url, init, send) : send(init));
    const failure = await explainStatus(incoming, endpoint, !body);
    if (!failure && wantsStream && /^text\/event-stream/i.test(incoming.headers['content-type'] ?? '')) {
      const rest = readEvents(incoming, mostBytes, () => new FailureError(resultTooLarge(source, resultBytes)));
      const events = { rest, close: () => void incoming.body.destroy() };
      return { status: incoming.status, body: (await rest.next()).value ?? undefined, events };
    }
    const text = failure ? void incoming.body.destroy() : await resultBody(incoming, mostBytes);
    if (text === undefined) throw new FailureError(failure ?? resultTooLarge(source, resultBytes));
    return { status: incoming.status, body: parseJson(text) };
  } catch (error) {
    if (error instanceof FailureError) throw error;
    throw new FailureError(failureOfBreak(error, `${source} at ${url.origin}`));
  }
}

/** A stream may be this many times as long as a result, because of escapes and each event's envelope. */
const STREAM_PER_RESULT = 6;

async function* readEvents(
  incoming: HttpResponse,
  resultBytes: number,
  tooLarge: () => Error,
): AsyncGenerator<Json, null> {
  const ready: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => data && ready.push(data) });
  let length = 0;
  for await (const text of streamedBody(incoming)) {
    length += text.length;
    if (length > STREAM_PER_RESULT * resultBytes) throw tooLarge();
    parser.feed(text);
    for (const data of ready.splice(0)) yield parseJson(data) ?? null;
  }
  return null;
}

/** The failure for a response that holds no A2A answer. Undefined for a response that the caller should read. */
async function explainStatus(
  incoming: HttpResponse,
  peer: AgentEndpoint,
  isGet: boolean,
): Promise<Failure | undefined> {
  const { status, headers } = incoming;
  if (status >= 200 && status < 300) return undefined;
  const redirect = isGet ? refusalOfRedirect(peer, status) : undefined;
  if (redirect) return redirect;
  const isDenied = status === 401 || status === 403;
  // The agent's card is looked for at several addresses, so a 4xx to a GET is left for the code that searches.
  const isForCaller = !isDenied && (isGet || A2A_TYPES.test(headers['content-type'] ?? ''));
  if (isForCaller && proofOfStatus(status, peer.unsentStatuses) === 'failed') return undefined;

  const advice = status === 401 && peer.bearer ? adviceOnNewToken(peer.definedAt) : DENIED;
  const reason = (await readErrorBody(incoming)).reason || (isDenied ? advice : '');
  const failure = failureOfStatus(peer, { status, reason, retryAfterMs: retryAfterMs(headers) }, 'agent_refused');
  return isGet && failure.kind === 'error' ? { ...failure, kind: 'refused' } : failure;
}
