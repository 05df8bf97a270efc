import type { KeyObject } from 'node:crypto';
import type { JsonObject } from '@belay/workflow-model';
import type { Principal, ScopeName } from '../access/principal.ts';
import { type Actor } from '../audit/audit-entry.ts';

/** Keys are JWKs as JSON text, and `id` is their `kid`. `privateKey` is encrypted if the installation has a key. */
export interface StoredSigningKey {
  readonly id: string;
  readonly publicKey: string;
  readonly privateKey: string;
}

/** The installation's signing keys, and the handoff tokens that it has accepted. Neither belongs to a namespace. */
export abstract class SigningStore {
  /** The generated key in use. `candidate` becomes that key if there is none. */
  abstract current(candidate: StoredSigningKey): Promise<StoredSigningKey>;
  /** Keeps a public key in the published JWK set for this long from now. */
  abstract publish(id: string, publicKey: string, forMs: number): Promise<void>;
  abstract published(): Promise<string[]>;
  /** Erases the private half of the generated key in use, and puts `next` in its place unless another just took it. */
  abstract replace(next: StoredSigningKey, actor: Actor): Promise<void>;
  /** False if the token has been used already. */
  abstract useToken(hash: string, rememberMs: number): Promise<boolean>;
  /** Forgets the tokens and the public keys whose time is over. */
  abstract expire(): Promise<void>;
}

export interface Handoff {
  /** The receiver's public URL. */
  readonly audience: string;
  readonly workItemId: string;
  readonly fromAgent: string;
  readonly toAgent: string;
}

export interface ReceivedHandoff extends Omit<Handoff, 'audience'> {
  readonly issuer: string;
  readonly principal: Principal;
}

export interface HandoffSigner {
  /** A token for the `X-Handoff-Token` header of one request. */
  signHandoff(handoff: Handoff): Promise<string>;
}

export interface SigningKey {
  readonly kid: string;
  readonly alg: 'EdDSA' | 'ES256';
  readonly privateKey: KeyObject;
}

export abstract class KeyRing implements HandoffSigner {
  abstract signHandoff(handoff: Handoff): Promise<string>;
  abstract current(): Promise<SigningKey>;
  /** The JWK set: the key in use, and those that were recently retired. */
  abstract publicKeys(): Promise<{ keys: JsonObject[] }>;
  /** Returns the new key's id. */
  abstract rotate(actor: Actor): Promise<string>;
}

export interface TrustedIssuer {
  readonly issuer: string;
  readonly jwksUrl: string;
  readonly namespace: string;
  readonly scopes: readonly ScopeName[];
}
