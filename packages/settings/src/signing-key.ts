import { createPrivateKey } from 'node:crypto';

/** The private part of a JWK that can sign handoff tokens, or undefined if the text is no such key. */
export function privatePartOf(jwk: string): string | undefined {
  try {
    const { crv, d } = createPrivateKey({ key: JSON.parse(jwk), format: 'jwk' }).export({ format: 'jwk' });
    return crv === 'Ed25519' || crv === 'P-256' ? d : undefined;
  } catch {
    return undefined;
  }
}
