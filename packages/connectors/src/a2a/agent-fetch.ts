import { messageOf } from '@belay/workflow-model';
import { errorCode } from '../error-code.ts';
import { type Failure, FailureError } from '../failure.ts';
import { boundedBody } from '../http/bounded-body.ts';
import { type HttpClient, NeverConnected } from '../http/http-client.ts';
import { retryAfterMs } from '../http/retry-after.ts';
import { resultTooLarge } from '../results/result-limit.ts';

export interface AgentLine {
  /** The subject of a sentence, such as `The agent "billing"`. */
  readonly source: string;
  readonly client: HttpClient;
  readonly resultBytes: number;
  /** Asked for each request, since a handoff token is good once. */
  readonly headers: () => Promise<Headers>;
}

/** A task repeats its messages beside its artifacts. */
const TEXT_PER_VALUE = 6;

/** The SDK's `fetch`. It throws a `FailureError` that says whether the request can have had an effect. */
export function agentFetch({ source, client, resultBytes, headers }: AgentLine, signal: AbortSignal): typeof fetch {
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const merged = new Headers(init.headers);
    for (const [name, value] of await headers()) merged.set(name, value);
    try {
      const incoming = await client.request(url, { ...init, headers: merged, signal });
      const status = incoming.statusCode ?? 500;
      const failure = explainStatus(status, `${source} answered HTTP ${status}`, retryAfterMs(incoming.headers));
      const text = failure ? void incoming.destroy() : await boundedBody(incoming, TEXT_PER_VALUE * resultBytes);
      if (text === undefined) throw new FailureError(failure ?? resultTooLarge(source, resultBytes));
      return new Response(text || null, {
        status,
        headers: { 'content-type': incoming.headers['content-type'] ?? '' },
      });
    } catch (error) {
      if (error instanceof FailureError) throw error;
      throw new FailureError(
        error instanceof NeverConnected
          ? { kind: 'not_sent', message: `${source} cannot be reached at ${url.origin} (${error.message}).` }
          : {
              kind: 'interrupted',
              message: `${source} broke the connection (${errorCode(error) ?? messageOf(error)}).`,
            },
      );
    }
  };
}

function explainStatus(status: number, answered: string, waitMs: number | undefined): Failure | undefined {
  if (status === 429 || status === 503)
    return { kind: 'not_sent', message: `${answered}: it takes no requests at the moment.`, retryAfterMs: waitMs };
  if (status >= 500) return { kind: 'interrupted', message: `${answered}, so it may have taken the message.` };
  if (status === 401 || status === 403) {
    const message = `${answered}. Check its headers under a2a_agents, or for a handoff that it trusts this issuer and has this very url.`;
    return { kind: 'refused', code: 'agent_refused', message };
  }
  if (status < 300 || status >= 400) return undefined;
  return {
    kind: 'refused',
    code: 'agent_refused',
    message: `${answered}, a redirect, which Belay does not follow. Give its final url under a2a_agents.`,
  };
}
