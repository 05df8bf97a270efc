import type { SlackNotice } from '@belay/runtime';
import { type JsonObject, messageOf, parseJson } from '@belay/workflow-model';
import { z } from 'zod';
import { HttpClient } from '../http/http-client.ts';
import { boundedBody, retryAfterMs } from '../http/read-response.ts';

type SlackOutcome =
  | { readonly kind: 'accepted'; readonly channel?: string | undefined; readonly ts?: string | undefined }
  | { readonly kind: 'limited'; readonly waitMs: number }
  | { readonly kind: 'failed' | 'refused'; readonly message: string };

const LONGEST_REPLY = 2 ** 20;
const LONGEST_WAIT_MS = 3_600_000;

const replySchema = z.object({
  ok: z.boolean(),
  error: z.string().optional(),
  channel: z.string().optional(),
  ts: z.string().optional(),
});

/** Faults of Slack's own, and those that the operator can mend. Any other error is about the message, and is final. */
const MAY_PASS = new Set([
  'internal_error',
  'fatal_error',
  'service_unavailable',
  'request_timeout',
  'team_added_to_org',
  'org_login_required',
  'update_failed',
  'not_authed',
  'invalid_auth',
  'token_expired',
  'token_revoked',
  'account_inactive',
  'missing_scope',
  'channel_not_found',
  'not_in_channel',
]);

/** Calls methods of Slack's Web API, once each. Slack reports most errors with the status 200 and `ok: false`. */
export class SlackApi {
  readonly #client = new HttpClient();

  async call(
    { apiUrl, token }: SlackNotice,
    method: string,
    values: JsonObject,
    signal: AbortSignal,
  ): Promise<SlackOutcome> {
    const url = new URL(`${apiUrl}/${method}`);
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json; charset=utf-8' };
    try {
      const response = await this.#client.request(url, {
        method: 'POST',
        headers,
        body: JSON.stringify(values),
        signal,
      });
      const reply = replySchema.safeParse(parseJson((await boundedBody(response, LONGEST_REPLY)) ?? '')).data;
      if (response.status === 429 || /^rate_?limited$/.test(reply?.error ?? ''))
        return {
          kind: 'limited',
          waitMs: Math.min(Math.max(retryAfterMs(response.headers) ?? 5000, 1000), LONGEST_WAIT_MS),
        };
      if (!reply || response.status >= 500)
        return { kind: 'failed', message: `${url.host} answered ${method} with ${response.status}, and no result.` };
      const { ok, error = 'no reason', channel, ts } = reply;
      if (ok) return { kind: 'accepted', channel, ts };
      return { kind: MAY_PASS.has(error) ? 'failed' : 'refused', message: `Slack refused ${method}: ${error}.` };
    } catch (error) {
      return { kind: 'failed', message: `${url.host} cannot be reached: ${messageOf(error)}` };
    }
  }

  close(): void {
    this.#client.close();
  }
}
