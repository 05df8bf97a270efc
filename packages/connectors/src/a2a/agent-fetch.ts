import type { IncomingMessage } from 'node:http';
import { type Failure, FailureError } from '../failure.ts';
import { resultBody } from '../http/bounded-body.ts';
import { REASON_LENGTH, readErrorBody } from '../http/error-body.ts';
import { explainBreak } from '../http/explain-break.ts';
import { explainDelivery } from '../http/explain-delivery.ts';
import type { HttpClient } from '../http/http-client.ts';
import { resultTooLarge } from '../results/result-limit.ts';

export interface AgentLine {
  /** The subject of a sentence, such as `The agent "billing"`. */
  readonly source: string;
  readonly client: HttpClient;
  readonly resultBytes: number;
  /** Asked for each request, since a handoff token is good once. */
  readonly headers: () => Promise<Headers>;
}

const A2A_TYPES = /^application\/(a2a\+)?json/i;

/** The SDK's `fetch`. It throws a `FailureError` that says whether the request can have had an effect. */
export function agentFetch({ source, client, resultBytes, headers }: AgentLine, signal: AbortSignal): typeof fetch {
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const merged = new Headers(init.headers);
    for (const [name, value] of await headers()) merged.set(name, value);
    try {
      const incoming = await client.request(url, { ...init, headers: merged, signal });
      const status = incoming.statusCode ?? 500;
      const failure = await explainStatus(incoming, source, (init.method ?? 'GET') === 'GET');
      const text = failure ? void incoming.destroy() : await resultBody(incoming, resultBytes);
      if (text === undefined) throw new FailureError(failure ?? resultTooLarge(source, resultBytes));
      return new Response(text || null, {
        status,
        headers: { 'content-type': incoming.headers['content-type'] ?? '' },
      });
    } catch (error) {
      if (error instanceof FailureError) throw error;
      throw new FailureError(explainBreak(error, `${source} at ${url.origin}`));
    }
  };
}

/** For the replies that hold no A2A answer. */
async function explainStatus(incoming: IncomingMessage, source: string, isGet: boolean): Promise<Failure | undefined> {
  const { statusCode: status = 500, headers } = incoming;
  const answered = `${source} answered HTTP ${status}`;
  const undelivered = await explainDelivery(incoming, answered, 'a2a_agents', !isGet);
  if (undelivered) return undelivered;
  if (status >= 500) return { kind: 'interrupted', message: `${answered}, so it may have taken the message.` };
  const isDenied = status === 401 || status === 403;
  // A card is looked for in several places, so a GET that finds nothing is no refusal.
  const isTurnedAway = status >= 400 && !isGet && !A2A_TYPES.test(headers['content-type'] ?? '');
  if (!isDenied && !isTurnedAway) return undefined;
  const { reason } = await readErrorBody(incoming);
  const advice = isDenied
    ? 'Check its headers under a2a_agents, or for a handoff that it trusts this issuer and has this very url.'
    : 'It gave no reason.';
  const message = reason ? `${answered}: ${reason.slice(0, REASON_LENGTH)}` : `${answered}. ${advice}`;
  return { kind: 'refused', code: 'agent_refused', message };
}
