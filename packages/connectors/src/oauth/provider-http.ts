// How Belay talks to OAuth providers: with a time limit, a size limit, and no redirect followed.
import { isLoopbackUrl, type OAuthServer, SecretMask } from '@belay/runtime';
import { isJsonObject, type JsonObject, parseJson } from '@belay/workflow-model';
import { FailureError } from '../failure.ts';
import { HttpClient, type HttpResponse, NeverSent } from '../http/http-client.ts';
import { boundedBody } from '../http/read-response.ts';
import { withWriteCheck } from '../write-check.ts';

export const REQUEST_MS = 10_000;
const REPLY_BYTES = 2 ** 20;
const QUOTE_LENGTH = 300;
/** With a final dot, or as an IPv4 address inside an IPv6 one. */
const ALSO_LOOPBACK = /(^|\.)localhost\.$|^\[::ffff:(7f..|0):/;

export interface Reply {
  readonly status: number;
  readonly headers: HttpResponse['headers'];
  /** Absent unless the body is a JSON object or a form. */
  readonly fields?: JsonObject | undefined;
}

/** The request got no whole answer. */
export class NoReply extends FailureError {
  readonly mayHaveArrived: boolean;

  constructor(message: string, mayHaveArrived: boolean) {
    super({ kind: 'not_sent', message });
    this.mayHaveArrived = mayHaveArrived;
  }
}

export class ProviderHttp {
  readonly #client = new HttpClient();

  /** Rejects with `NoReply`. */
  async request(
    server: OAuthServer,
    url: URL,
    init: RequestInit,
    { timeoutMs = REQUEST_MS, skipsBody = false } = {},
  ): Promise<Reply> {
    const signal = AbortSignal.timeout(timeoutMs);
    let mayHaveArrived = false;
    // This check is asked just before the first byte is written. It also keeps the request from using up the check of
    // the call that needs the token.
    const noteWrite = () => {
      mayHaveArrived = true;
      return true;
    };
    try {
      const response = await withWriteCheck({ mayWrite: noteWrite }, () =>
        this.#client.request(url, { ...init, signal }),
      );
      const { status, headers, body } = response;
      const text = skipsBody ? undefined : await boundedBody(response, REPLY_BYTES);
      body.destroy();
      return { status, headers, fields: readFields(text?.trim() ?? '') };
    } catch (error) {
      const broke = signal.aborted ? `did not answer within ${timeoutMs / 1000} seconds` : 'gave no whole answer';
      const what = error instanceof NeverSent ? `cannot be reached (${error.message})` : broke;
      const message = `${cannotAuthorize(server)} ${url.origin} ${what}.`;
      throw new NoReply(message, mayHaveArrived && !(error instanceof NeverSent));
    }
  }

  close(): void {
    this.#client.close();
  }
}

/** Some providers answer with a form, and their Content-Type does not always say so. */
function readFields(text: string): JsonObject | undefined {
  if (/^\w+=\S*$/.test(text)) return Object.fromEntries(new URLSearchParams(text));
  const value = parseJson(text);
  return isJsonObject(value) ? value : undefined;
}

function cannotAuthorize({ name }: OAuthServer): string {
  return `OAuth for "${name}" failed:`;
}

/** Trying again cannot help. */
export function refused(server: OAuthServer, problem: string): FailureError {
  return new FailureError({ kind: 'refused', code: 'oauth_failed', message: `${cannotAuthorize(server)} ${problem}` });
}

export function unavailable(server: OAuthServer, problem: string, retryAfterMs?: number): FailureError {
  return new FailureError({ kind: 'not_sent', message: `${cannotAuthorize(server)} ${problem}`, retryAfterMs });
}

export function isOutageStatus(status: number): boolean {
  return status >= 500 || status === 429 || status === 408;
}

/** Checks an address that the server or its provider named. */
export function discoveredUrl(server: OAuthServer, address: string, what: string): URL {
  const url = URL.parse(address);
  if (url && !url.username && !url.password && /^https?:$/.test(url.protocol)) {
    const isLocal = isLoopbackUrl(url) || ALSO_LOOPBACK.test(url.hostname);
    if (isLocal ? isLoopbackUrl(new URL(server.url)) : url.protocol === 'https:') return url;
  }
  const rule = 'A discovered address must be HTTPS with no password, and may be loopback only for a loopback server.';
  throw refused(server, `${what} is at ${url?.host ? `${url.protocol}//${url.host}` : 'no HTTP address'}. ${rule}`);
}

/**
 * A provider's error, fit for a message. Providers echo what they were sent, sometimes in part or encoded, so any long
 * word with a digit goes too.
 */
export function quoteError(fields: JsonObject | undefined, secrets: readonly (string | undefined)[]): string {
  const mask = new SecretMask(secrets.filter((secret) => secret !== undefined));
  const words = [fields?.error, fields?.error_description].filter((text) => typeof text === 'string').join(': ');
  return mask
    .text(words)
    .replace(/[\w.~+/=%-]{20,}/g, (word) => (/\d/.test(word) ? '[secret]' : word))
    .replace(/[\s\p{C}]+/gu, ' ')
    .slice(0, QUOTE_LENGTH);
}
