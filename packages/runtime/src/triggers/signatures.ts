import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { BelayError } from '@belay/workflow-model';

const TOLERANCE_SECONDS = 300;
const ENCODED = 'whsec_';
const SHORTEST_KEY = 16;

export const SECRET_RULE = `at least ${SHORTEST_KEY} bytes: as base64 after whsec_, or as other text`;

export interface SignedRequest {
  /** With names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Uint8Array;
}

/** The key of a Standard Webhooks signature. Null for a secret that gives none. */
export function signingKeyOf(secret: string): Buffer | null {
  if (!secret.startsWith(ENCODED)) return secret === '' ? null : Buffer.from(secret);
  const encoded = secret.slice(ENCODED.length);
  return /^[\w+/-]{4,}={0,2}$/.test(encoded) ? Buffer.from(encoded, 'base64') : null;
}

/** Anyone may try signatures, as often as they like, so a secret must be too long to guess. */
export function isSoundSecret(secret: string): boolean {
  return (signingKeyOf(secret)?.length ?? 0) >= SHORTEST_KEY;
}

export function standardSignature(key: Buffer, id: string, timestamp: string, body: string | Uint8Array): string {
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
}

export interface Delivery {
  /** Follows from signed bytes alone, so whoever has seen a request cannot make a new delivery of it. */
  readonly id: string;
  /** For a scheme that signs only the body: the id that the sender gave, or empty text. */
  readonly unsignedId?: string;
  /** The id that it would have had under another signature that it carries. */
  readonly otherId?: string;
}

/** Null unless this secret has signed the request. Throws for a request that no secret could pass. */
export function verifyDelivery(request: SignedRequest, secret: string, nowMs: number): Delivery | null {
  const [standard, github] = [headerOf(request, 'webhook-signature'), headerOf(request, 'x-hub-signature-256')];
  if (!standard && !github)
    throw refusal('The request has neither a webhook-signature nor an X-Hub-Signature-256 header.');
  const bodyId = github ? verifyGitHub(request, github, secret) : undefined;
  if (!standard) return bodyId ? { id: bodyId, unsignedId: headerOf(request, 'x-github-delivery') } : null;
  const id = verifyStandard(request, standard, secret, nowMs);
  return id === null ? null : { id, otherId: bodyId };
}

function verifyGitHub({ body }: SignedRequest, signature: string, secret: string): string | undefined {
  const expected = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return isSame(signature, expected) ? hash('sha256', body) : undefined;
}

function verifyStandard(request: SignedRequest, signatures: string, secret: string, nowMs: number): string | null {
  const [id, timestamp] = [headerOf(request, 'webhook-id'), headerOf(request, 'webhook-timestamp')];
  if (id === '' || !/^\d{1,15}$/.test(timestamp))
    throw refusal('A webhook-signature needs a webhook-id, and a webhook-timestamp in seconds since 1970.');
  if (Math.abs(Number(timestamp) - nowMs / 1000) > TOLERANCE_SECONDS)
    throw refusal("The webhook-timestamp, in seconds since 1970, is more than 5 minutes from this server's time.");
  const key = signingKeyOf(secret);
  const expected = key && standardSignature(key, id, timestamp, request.body);
  return expected && signatures.split(' ').some((given) => isSame(given, expected)) ? id : null;
}

export function headerOf({ headers }: SignedRequest, name: string): string {
  return String(headers[name] ?? '');
}

/** In constant time. The length of a signature is no secret. */
function isSame(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function refusal(message: string): BelayError {
  return new BelayError('bad_signature', message);
}
