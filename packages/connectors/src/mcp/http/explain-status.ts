import { isJsonObject, type JsonObject, parseJson } from '@belay/workflow-model';
import type { Explanation } from '../link.ts';
import { textOfError } from '../reply.ts';

/** These turn a request away for its form, before anything acts on it. The same request would fare no better. */
const TURNED_AWAY = new Set([307, 308, 406, 411, 413, 414, 415, 431]);

export interface FailedResponse {
  readonly status: number;
  readonly body?: unknown;
  readonly retryAfterMs?: number | undefined;
  /** Whether the request was made in an MCP session, which the server may have forgotten. */
  readonly hadSession?: boolean;
}

/** What an HTTP status says about whether the tool ran. Bodies are not quoted: error pages echo addresses and headers. */
export function explainStatus(definedAt: string, where: string, response: FailedResponse): Explanation {
  const { status, retryAfterMs, hadSession } = response;
  const answered = `${where} answered HTTP ${status}`;
  const { result, error } = answerIn(response.body);
  // Only a tool that ran has a result, whatever the status says.
  if (isJsonObject(result)) {
    return { failure: { kind: 'interrupted', message: `${answered}, and yet with a result.` } };
  }
  if (status === 401 || status === 403) {
    const message = `${answered}. Check the credentials under ${definedAt}.`;
    return { failure: { kind: 'refused', code: 'server_unauthorized', message } };
  }
  if (status === 429 || status === 503) {
    return { failure: { kind: 'not_sent', message: `${answered}: it takes no calls at the moment.`, retryAfterMs } };
  }
  const reason = isJsonObject(error) ? textOfError(error) : undefined;
  const mayHaveForgotten = status === 400 || status === 404 || status === 405;
  // An answer to this very request may come from a tool that ran, unless it is the notice of an expired session.
  if (reason !== undefined && !(hadSession && status === 404 && /session/i.test(reason))) {
    return { failure: { kind: 'error', code: 'tool_error', message: reason }, reconnect: mayHaveForgotten };
  }
  // The specification asks for 404 once a session is gone, but many servers answer 400.
  if (mayHaveForgotten) {
    const message = `${answered}: its MCP session has expired, or the url under ${definedAt} is wrong.`;
    return { failure: { kind: 'not_sent', message }, reconnect: true };
  }
  if (TURNED_AWAY.has(status)) {
    const advice = status === 413 ? 'Send smaller arguments.' : `Check the url and headers under ${definedAt}.`;
    return { failure: { kind: 'refused', code: 'request_rejected', message: `${answered}. ${advice}` } };
  }
  return { failure: { kind: 'interrupted', message: `${answered}, with no MCP answer.` } };
}

/** A message without the request's number, which some servers echo as text, comes from the server's HTTP layer. */
function answerIn(body: unknown): JsonObject {
  const message = typeof body === 'string' ? parseJson(body) : undefined;
  if (!isJsonObject(message)) return {};
  const { id } = message;
  return typeof id === 'number' || (typeof id === 'string' && /^\d+$/.test(id)) ? message : {};
}
