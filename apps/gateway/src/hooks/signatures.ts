/**
 * The signature schemes of webhooks. All are HMAC-SHA256, and they differ in their headers and in what they sign:
 *
 *   Standard Webhooks, Svix   ID.TIMESTAMP.BODY
 *   Stripe                    TIMESTAMP.BODY
 *   Slack                     v0:TIMESTAMP:BODY
 *   GitHub, Shopify           BODY
 *
 * One secret serves them all, so whoever has seen a request could cut its signed text at other places, and send the
 * parts under another scheme. Two rules make that useless. A body must be JSON, or for GitHub start with `payload=`
 * (see read-body.ts), which no text with a timestamp in front does. And an id must not hold the start of a body.
 */
import { createHmac, timingSafeEqual } from 'node:crypto';
import { signingKeyOf, standardSignature } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';

const TOLERANCE_SECONDS = 300;

/** Finds the start of a JSON object, of GitHub's form, or of what Slack signs. */
const START_OF_BODY = /\{\s*"|^payload=|^v0:\d+:/;

export interface SignedRequest {
  /** With names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Uint8Array;
}

export interface Scheme {
  /** Part of the stored keys of deliveries, so it never changes. */
  readonly name: 'standard' | 'stripe' | 'slack' | 'github' | 'shopify';
  /** The header that holds the signature. */
  readonly header: string;
  /** The field of the body that is the same in each attempt at a delivery. */
  readonly idField?: string;
  read(value: string, request: SignedRequest): Omit<Signature, 'scheme'>;
}

/** What a request's headers claim under one scheme. */
export interface Signature {
  readonly scheme: Scheme;
  /** A sender that is changing its secret gives one for each secret. */
  readonly given: readonly string[];
  /** The delivery's id, if the scheme signs one beside the body. */
  readonly id?: string;
  /** `name` is for messages. */
  readonly timestamp?: { readonly name: string; readonly seconds: string };
  /** Why the headers are not well formed. */
  readonly fault?: string | undefined;
  /** The signature that this secret gives, or null if it is no key for the scheme. */
  expected(secret: string): string | null;
}

/** If a request has the headers of several, the first decides. Those that sign a timestamp therefore come first. */
const SCHEMES: readonly Scheme[] = [
  standardScheme('webhook'),
  standardScheme('svix'),
  {
    name: 'stripe',
    header: 'Stripe-Signature',
    idField: 'id',
    read(value, { body }) {
      const parts = value.split(',').map((part) => part.trim());
      const valuesOf = (key: string) => parts.flatMap((part) => (part.startsWith(key) ? part.slice(key.length) : []));
      const seconds = valuesOf('t=').at(-1) ?? '';
      return {
        given: valuesOf('v1='),
        timestamp: { name: 'timestamp (t=)', seconds },
        expected: (secret) => hmac(secret, `${seconds}.`, body).toString('hex'),
      };
    },
  },
  {
    name: 'slack',
    header: 'X-Slack-Signature',
    idField: 'event_id',
    read(value, request) {
      const name = 'X-Slack-Request-Timestamp';
      const seconds = headerOf(request, name);
      return {
        given: [value],
        timestamp: { name, seconds },
        expected: (secret) => `v0=${hmac(secret, `v0:${seconds}:`, request.body).toString('hex')}`,
      };
    },
  },
  {
    name: 'github',
    header: 'X-Hub-Signature-256',
    read: (value, { body }) => ({
      given: [value],
      expected: (secret) => `sha256=${hmac(secret, '', body).toString('hex')}`,
    }),
  },
  shopifyScheme('X-Shopify-Hmac-Sha256'),
  // Shopify's newer Events leave out the "X-".
  shopifyScheme('Shopify-Hmac-Sha256'),
];

export const SIGNATURE_HEADERS = SCHEMES.map(({ header }) => header);

/** Svix is Standard Webhooks with `svix` in place of `webhook` in its headers' names. */
function standardScheme(prefix: string): Scheme {
  return {
    name: 'standard',
    header: `${prefix}-signature`,
    read(value, request) {
      const [id, seconds] = [headerOf(request, `${prefix}-id`), headerOf(request, `${prefix}-timestamp`)];
      const faultOfId = () => {
        if (id === '') return `A ${prefix}-signature needs a ${prefix}-id.`;
        return START_OF_BODY.test(id) ? `The ${prefix}-id must be an id, but holds the start of a body.` : undefined;
      };
      return {
        given: value.split(' '),
        id,
        timestamp: { name: `${prefix}-timestamp`, seconds },
        fault: faultOfId(),
        expected(secret) {
          const key = signingKeyOf(secret);
          return key && standardSignature(key, id, seconds, request.body);
        },
      };
    },
  };
}

function shopifyScheme(header: string): Scheme {
  return {
    name: 'shopify',
    header,
    read: (value, { body }) => ({ given: [value], expected: (secret) => hmac(secret, '', body).toString('base64') }),
  };
}

export interface Verified {
  /** The signature that decides. */
  readonly signature: Signature;
  /** The secrets that made it. There is at least one. */
  readonly signers: readonly string[];
  /** The request's right signatures in other schemes. */
  readonly others: readonly Signature[];
}

/** Throws, with the cause, unless one of the secrets signed the request, and did so lately if the scheme tells when. */
export function verifyRequest(request: SignedRequest, secrets: readonly string[], nowMs: number): Verified {
  const [signature, ...rest] = SCHEMES.flatMap((scheme): Signature[] => {
    const value = headerOf(request, scheme.header);
    return value === '' ? [] : [{ scheme, ...scheme.read(value, request) }];
  });
  if (!signature)
    throw refusal(`The request has no signature: neither ${SIGNATURE_HEADERS.join(' nor ')} is among its headers.`);
  const fault = signature.fault ?? faultOfTimestamp(signature, nowMs);
  if (fault) throw refusal(fault);
  const distinct = [...new Set(secrets)];
  const signers = distinct.filter((secret) => isSignedBy(signature, secret));
  if (signers.length === 0)
    throw refusal(`The ${signature.scheme.header} does not match the body and the webhook's secret.`);
  const others = rest.filter((other) => !other.fault && distinct.some((secret) => isSignedBy(other, secret)));
  return { signature, signers, others };
}

function faultOfTimestamp({ scheme, timestamp }: Signature, nowMs: number): string | undefined {
  if (!timestamp) return undefined;
  const { name, seconds } = timestamp;
  if (!/^\d{1,15}$/.test(seconds)) return `The ${scheme.header} needs its ${name}, in seconds since 1970.`;
  if (Math.abs(Number(seconds) - nowMs / 1000) <= TOLERANCE_SECONDS) return undefined;
  return `The ${name}, in seconds since 1970, is more than 5 minutes from this server's time.`;
}

function isSignedBy(signature: Signature, secret: string): boolean {
  const expected = signature.expected(secret);
  return expected !== null && signature.given.some((given) => isSame(given, expected));
}

/** Compares in constant time. Returning early on the length is safe, since a signature's length is public. */
function isSame(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function hmac(secret: string, prefix: string, body: Uint8Array): Buffer {
  return createHmac('sha256', secret).update(prefix).update(body).digest();
}

export function headerOf({ headers }: SignedRequest, name: string): string {
  return String(headers[name.toLowerCase()] ?? '');
}

function refusal(message: string): BelayError {
  return new BelayError('bad_signature', message);
}
