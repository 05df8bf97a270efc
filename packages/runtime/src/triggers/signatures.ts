import { createHmac } from 'node:crypto';

const ENCODED = 'whsec_';
const SHORTEST_KEY = 16;

export const SECRET_RULE = `at least ${SHORTEST_KEY} bytes long, which after whsec_ takes 22 characters of base64`;

/** The key of a Standard Webhooks signature. Null for a secret that gives none. */
export function signingKeyOf(secret: string): Buffer | null {
  if (!secret.startsWith(ENCODED)) return secret === '' ? null : Buffer.from(secret);
  const encoded = secret.slice(ENCODED.length);
  return /^[\w+/-]{4,}={0,2}$/.test(encoded) ? Buffer.from(encoded, 'base64') : null;
}

/** Whether a webhook secret is long enough not to be guessed. Anyone may try signatures, as often as they like. */
export function isStrongSecret(secret: string): boolean {
  return (signingKeyOf(secret)?.length ?? 0) >= SHORTEST_KEY;
}

export function standardSignature(key: Buffer, id: string, timestamp: string, body: string | Uint8Array): string {
  return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`;
}
