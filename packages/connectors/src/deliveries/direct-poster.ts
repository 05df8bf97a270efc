import type { Poster } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { HttpClient } from '../http/http-client.ts';

/** Posts to addresses that the operator chose. `allow.hosts` does not limit those, so no redirect is followed. */
export function createDirectPoster(): { post: Poster; close(): void } {
  const client = new HttpClient();
  const post: Poster = async ({ url: address, headers, body }, signal) => {
    const url = new URL(address);
    try {
      const response = await client.request(url, { method: 'POST', headers, body, signal });
      const { statusCode: status = 0 } = response;
      response.destroy();
      if (status >= 200 && status < 300) return { kind: 'accepted' };
      return { kind: status === 410 ? 'refused' : 'failed', message: `${url.host} answered ${status}.` };
    } catch (error) {
      return { kind: 'failed', message: `${url.host} cannot be reached: ${messageOf(error)}` };
    }
  };
  return { post, close: () => client.close() };
}
