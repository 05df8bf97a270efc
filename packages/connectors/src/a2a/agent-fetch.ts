import { quoteLongNumbers } from '@belay/workflow-model';
import { type Failure, FailureError } from '../failure.ts';
import type { HttpClient, HttpResponse } from '../http/http-client.ts';
import { failureOfBreak, failureOfStatus, type HttpPeer, refusalOfRedirect } from '../http/http-failure.ts';
import { readErrorBody, resultBody, retryAfterMs } from '../http/read-response.ts';
import { proofOfStatus } from '../proof.ts';
import { resultTooLarge } from '../results/call-result.ts';

export interface AgentEndpoint extends HttpPeer {
  readonly client: HttpClient;
  readonly resultBytes: number;
  /** Called for each request, because a handoff token can be used only once. */
  readonly headers: () => Promise<Headers>;
}

const A2A_TYPES = /^application\/(a2a\+)?json/i;
const DENIED = 'Check its headers under a2a_agents, or for a handoff that it trusts this issuer and has this very url.';

/** The SDK's `fetch`. It throws a `FailureError` that says whether the request can have had an effect. */
export function agentFetch(endpoint: AgentEndpoint, signal: AbortSignal): typeof fetch {
  const { source, client, resultBytes, headers } = endpoint;
  return async (input, init = {}) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const merged = new Headers(init.headers);
    for (const [name, value] of await headers()) merged.set(name, value);
    try {
      const incoming = await client.request(url, { ...init, headers: merged, signal });
      const { status } = incoming;
      const failure = await explainStatus(incoming, endpoint, (init.method ?? 'GET') === 'GET');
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

/** The failure for a response that holds no A2A answer. Undefined for a response that the SDK should read. */
async function explainStatus(incoming: HttpResponse, peer: HttpPeer, isGet: boolean): Promise<Failure | undefined> {
  const { status, headers } = incoming;
  if (status >= 200 && status < 300) return undefined;
  const redirect = isGet ? refusalOfRedirect(peer, status) : undefined;
  if (redirect) return redirect;
  const isDenied = status === 401 || status === 403;
  // The agent's card is looked for at several addresses, so a 4xx to a GET is left for the code that searches.
  const isForSdk = !isDenied && (isGet || A2A_TYPES.test(headers['content-type'] ?? ''));
  if (isForSdk && proofOfStatus(status, peer.unsentStatuses) === 'failed') return undefined;

  const reason = (await readErrorBody(incoming)).reason || (isDenied ? DENIED : '');
  const failure = failureOfStatus(peer, { status, reason, retryAfterMs: retryAfterMs(headers) }, 'agent_refused');
  return isGet && failure.kind === 'error' ? { ...failure, kind: 'refused' } : failure;
}
