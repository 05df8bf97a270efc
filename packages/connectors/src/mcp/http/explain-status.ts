import { isJsonObject, parseJson } from '@belay/workflow-model';
import type { Explanation } from '../link.ts';

/** These turn a request away for its form, before anything acts on it. The same request would fare no better. */
const TURNED_AWAY = new Set([307, 308, 406, 411, 413, 414, 415, 431]);

/** What an HTTP status says about whether the tool ran. Bodies are not quoted: error pages echo addresses and headers. */
export function explainStatus(definedAt: string, where: string, status: number, body: unknown): Explanation {
  const answered = `${where} answered HTTP ${status}`;
  if (status === 401 || status === 403) {
    const message = `${answered}. Check the credentials under ${definedAt}.`;
    return { failure: { kind: 'refused', code: 'server_unauthorized', message } };
  }
  if (status === 429 || status === 503) {
    return { failure: { kind: 'not_sent', message: `${answered}: it takes no calls at the moment.` } };
  }
  const answer = errorAnswer(body);
  const mayHaveForgotten = status === 400 || status === 404 || status === 405;
  // An answer to this very request may come from a tool that ran, unless it is the notice of an expired session.
  if (answer !== undefined && !(status === 404 && /session/i.test(answer))) {
    return { failure: { kind: 'error', code: 'tool_error', message: answer }, reconnect: mayHaveForgotten };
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

/** An error without an id comes from the server's HTTP layer, and is no answer to the request. */
function errorAnswer(body: unknown): string | undefined {
  const answer = typeof body === 'string' ? parseJson(body) : undefined;
  if (!isJsonObject(answer) || typeof answer.id !== 'number' || !isJsonObject(answer.error)) return undefined;
  return typeof answer.error.message === 'string' ? answer.error.message : undefined;
}
