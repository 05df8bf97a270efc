import { isJsonObject, type JsonObject, parseJson } from '@belay/workflow-model';
import { adviceOnNewToken, failureOfStatus, type HttpPeer, refusalOfRedirect } from '../../http/http-failure.ts';
import { INTERNAL_ERROR, INVALID_PARAMS, MISSING_CAPABILITY } from '../../proof.ts';
import type { Explanation } from '../link.ts';
import { textOfError } from '../reply.ts';

/** These statuses reject a request for its size or headers, before any tool can run. */
const REJECTED_UNREAD = new Set([406, 411, 413, 414, 415, 431]);
/** The server may have been restarted or moved, so that a new handshake is needed. */
const NEEDS_HANDSHAKE = new Set([307, 308, 400, 404, 405]);

export interface FailedResponse {
  readonly status: number;
  readonly body?: unknown;
  readonly retryAfterMs?: number | undefined;
  /** Whether the request was made in an MCP session, which the server may have forgotten. */
  readonly hadSession?: boolean;
  /** Whether the request was a tool call. Any other has no effect. */
  readonly isCall?: boolean;
}

/**
 * What an HTTP status says about whether the tool ran. Only a JSON-RPC error is quoted in the message, because an error
 * page may echo addresses and headers.
 */
export function explainStatus(peer: HttpPeer, response: FailedResponse): Explanation {
  const { status, retryAfterMs, isCall } = response;
  const answered = `${peer.source} answered HTTP ${status}`;
  const reconnect = NEEDS_HANDSHAKE.has(status);
  const { error } = answerIn(response.body);
  if (holdsResult(response.body))
    return { failure: { kind: 'interrupted', message: `${answered}, and yet with a result.` } };
  const redirect = isCall ? undefined : refusalOfRedirect(peer, status);
  if (redirect) return { failure: redirect };

  const reason = isJsonObject(error) ? textOfError(error) : '';
  if (hasSessionExpired(response, reason) || (reconnect && !isCall && !reason)) {
    const message = `${answered}: its MCP session has expired, or the url under ${peer.definedAt} is wrong.`;
    return { failure: { kind: 'not_sent', message }, reconnect };
  }
  const failure = failureOfStatus(peer, { status, reason, retryAfterMs }, 'tool_error');
  if (failure.kind !== 'error') return { failure, reconnect };

  const refusal = refusalOf(status, peer);
  if (refusal) {
    const message = `${answered}. ${refusal.advice}`;
    return { failure: { kind: isCall ? 'error' : 'refused', code: refusal.code, message } };
  }
  const code = isJsonObject(error) ? error.code : undefined;
  if (code === MISSING_CAPABILITY && isJsonObject(error))
    return { failure: { ...failure, message: reason }, rpcError: { code, message: reason, data: error.data } };
  // Some servers put a 4xx on any error. These two codes can still come from a tool that ran.
  const rpcError = code === INVALID_PARAMS || code === INTERNAL_ERROR ? { code, message: reason } : undefined;
  // A server that finds fault with a cursor has understood the request, and needs no new handshake.
  const isUnderstood = !isCall && code === INVALID_PARAMS;
  return {
    failure: { ...failure, message: reason || failure.message },
    reconnect: reconnect && !isUnderstood,
    rpcError,
  };
}

function refusalOf(status: number, { definedAt, hasOAuth }: HttpPeer): { code: string; advice: string } | undefined {
  if (status === 401 && hasOAuth) return { code: 'server_unauthorized', advice: adviceOnNewToken(definedAt) };
  if (status === 401 || status === 403) {
    const orOAuth = status === 401 ? ' A server that uses OAuth needs "oauth: true" in belay.yaml.' : '';
    return { code: 'server_unauthorized', advice: `Check the credentials under ${definedAt}.${orOAuth}` };
  }
  if (!REJECTED_UNREAD.has(status)) return undefined;
  const advice = status === 413 ? 'Send smaller arguments.' : `Check the url and headers under ${definedAt}.`;
  return { code: 'request_rejected', advice };
}

/** Only a tool that ran has a result, whatever the status says. */
export function holdsResult(body: unknown): boolean {
  return isJsonObject(answerIn(body).result);
}

/** The specification asks for 404 once a session is gone. Many servers answer 400, and then say why in the body. */
function hasSessionExpired({ status, body, hadSession }: FailedResponse, reason: string): boolean {
  if (!hadSession) return false;
  if (status === 404) return reason === '' || /session/i.test(reason);
  // If there is a `reason`, the server answered this very request, so the session had passed its check.
  return status === 400 && reason === '' && /session|not initiali[sz]ed/i.test(String(body));
}

/**
 * The JSON-RPC response in a body, or `{}` if there is none. A message without a numeric id (which some servers echo as
 * text) comes from the server's HTTP layer, and does not count.
 */
function answerIn(body: unknown): JsonObject {
  const message = typeof body === 'string' ? parseJson(body) : undefined;
  if (!isJsonObject(message)) return {};
  const { id } = message;
  return typeof id === 'number' || (typeof id === 'string' && /^\d+$/.test(id)) ? message : {};
}
