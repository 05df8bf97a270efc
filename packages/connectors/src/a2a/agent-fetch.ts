import { quoteLongNumbers } from '@belay/workflow-model';
import { type Failure, FailureError } from '../failure.ts';
import type { HttpClient, HttpResponse } from '../http/http-client.ts';
import { failureOfBreak, failureOfStatus, type HttpPeer, refusalOfRedirect } from '../http/http-failure.ts';
import { readErrorBody, resultBody, retryAfterMs } from '../http/read-response.ts';
import { proofOfStatus } from '../proof.ts';
import { resultTooLarge } from '../results/result-limit.ts';

export interface AgentLine extends HttpPeer {
  readonly client: HttpClient;
  readonly resultBytes: number;
  /** Asked for each request, since a handoff token is good once. */
  readonly headers: () => Promise<Headers>;
}

const A2A_TYPES = /^application\/(a2a\+)?json/i;
const DENIED = 'Check its headers under a2a_agents, or for a handoff that it trusts this issuer and has this very url.';

/** The SDK's `fetch`. It throws a `FailureError` that says whether the request can have had an effect. */
export function agentFetch(line: AgentLine, signal: AbortSignal): typeof fetch {
  const { source, client, resultBytes, headers } = line;
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const merged = new Headers(init.headers);
    for (const [name, value] of await headers()) merged.set(name, value);
    try {
      const incoming = await client.request(url, { ...init, headers: merged, signal });
      const { status } = incoming;
      const failure = await explainStatus(incoming, line, (init.method ?? 'GET') === 'GET');
      const text = failure ? void incoming.body.destroy() : await resultBody(incoming, resultBytes);
      if (text === undefined) throw new FailureError(failure ?? resultTooLarge(source, resultBytes));
      return new Response(quoteLongNumbers(text) || null, {
        status,
        headers: { 'content-type': incoming.headers['content-type'] ?? '' },
      });
    } catch (error) {
      if (error instanceof FailureError) throw error;
      throw new FailureError(failureOfBreak(error, `${source} at ${url.origin}`));
    }
  };
}

/** For the replies that hold no A2A answer. Any other goes to the SDK. */
async function explainStatus(incoming: HttpResponse, peer: HttpPeer, isGet: boolean): Promise<Failure | undefined> {
  const { status, headers } = incoming;
  if (status >= 200 && status < 300) return undefined;
  const redirect = isGet ? refusalOfRedirect(peer, status) : undefined;
  if (redirect) return redirect;
  const isDenied = status === 401 || status === 403;
  // A card is looked for in several places, so a GET that finds nothing is no refusal.
  const isForSdk = !isDenied && (isGet || A2A_TYPES.test(headers['content-type'] ?? ''));
  if (isForSdk && proofOfStatus(status, peer.unsentStatuses) === 'failed') return undefined;

  const reason = (await readErrorBody(incoming)).reason || (isDenied ? DENIED : '');
  const failure = failureOfStatus(peer, { status, reason, retryAfterMs: retryAfterMs(headers) }, 'agent_refused');
  return isGet && failure.kind === 'error' ? { ...failure, kind: 'refused' } : failure;
}
