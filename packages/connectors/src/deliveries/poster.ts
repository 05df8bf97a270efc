import type { LookupFunction } from 'node:net';
import type { Poster } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { failureIn } from '../failure.ts';
import { HttpClient } from '../http/http-client.ts';
import { hostGuard } from '../inline/host-guard.ts';

const MOST_REDIRECTS = 5;

/** Posts to addresses that callers chose. Each hop is kept to `allow.hosts`, and credentials stay with the first origin. */
export function createPoster(hosts: readonly string[], lookup?: LookupFunction) {
  return posterOn(new HttpClient(hostGuard('delivery', hosts, lookup)), { followsRedirects: true });
}

/** Posts to addresses that the operator chose. `allow.hosts` does not limit those, so no redirect is followed. */
export function createDirectPoster() {
  return posterOn(new HttpClient(), { followsRedirects: false });
}

function posterOn(
  client: HttpClient,
  { followsRedirects }: { readonly followsRedirects: boolean },
): { post: Poster; close(): void } {
  const post: Poster = async ({ url: first, headers: given, body }, signal) => {
    let url = new URL(first);
    let headers = given;
    try {
      for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
        const response = await client.request(url, { method: 'POST', headers, body, signal });
        const { status } = response;
        const { location } = response.headers;
        // The answer's body means nothing, and could be endless.
        response.body.destroy();
        if (status >= 200 && status < 300) return { kind: 'accepted' };
        const isRedirect = followsRedirects && status >= 300 && status < 400;
        const next = isRedirect && location !== undefined && URL.parse(location, url.href);
        if (!next) return { kind: status === 410 ? 'refused' : 'failed', message: `${url.host} answered ${status}.` };
        if (next.origin !== url.origin) headers = { 'content-type': given['content-type'] ?? 'application/json' };
        url = next;
      }
      return { kind: 'refused', message: `It was redirected more than ${MOST_REDIRECTS} times.` };
    } catch (error) {
      const failure = failureIn(error);
      if (failure?.kind === 'refused' && failure.code === 'not_allowed')
        return { kind: 'refused', message: `allow.hosts does not cover ${url.host}, or its address.` };
      return { kind: 'failed', message: `${url.host} cannot be reached: ${messageOf(error)}` };
    }
  };
  return { post, close: () => client.close() };
}
