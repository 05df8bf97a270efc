import { createPrivateKey, createPublicKey, generateKeyPairSync, randomUUID } from 'node:crypto';
import { type Actor, type Handoff, type KeyRing, type SigningKey, type SigningStore } from '@belay/runtime';
import { BelayError, type JsonObject } from '@belay/workflow-model';
import type { Encryption } from './encryption.ts';

export const HANDOFF_LIFE_SECONDS = 60;

/** A process may go on signing with a key for this long after it was rotated. */
const RECHECK_MS = 5000;
/** How long a public key stays published after the last process has stopped signing with it. */
const PUBLISHED_MS = 24 * 3_600_000;

/** The installation's key for handoff tokens and the agent card: the configured one, else one that replicas share. */
export class SigningKeys implements KeyRing {
  readonly #store: SigningStore;
  readonly #encryption: Encryption;
  readonly #configured: string | undefined;
  readonly #issuer: () => string;
  #known: { readonly key: Promise<SigningKey>; readonly until: number } | undefined;

  /** `configured` is a private JWK as JSON text. */
  constructor(store: SigningStore, encryption: Encryption, configured: string | undefined, issuer: () => string) {
    this.#store = store;
    this.#encryption = encryption;
    this.#configured = configured;
    this.#issuer = issuer;
  }

  async signHandoff({ audience, workItemId, fromAgent, toAgent }: Handoff): Promise<string> {
    const [{ SignJWT }, { kid, alg, privateKey }] = await Promise.all([import('jose'), this.current()]);
    const now = Math.floor(Date.now() / 1000);
    return new SignJWT({ workItemId, fromAgent, toAgent })
      .setProtectedHeader({ alg, kid, typ: 'JWT' })
      .setIssuer(this.#issuer())
      .setAudience(audience)
      .setSubject('handoff')
      .setJti(randomUUID())
      .setIssuedAt(now)
      .setExpirationTime(now + HANDOFF_LIFE_SECONDS)
      .sign(privateKey);
  }

  /** A key is published before anything is signed with it. */
  current(): Promise<SigningKey> {
    if (this.#known && performance.now() < this.#known.until) return this.#known.key;
    const key = this.#load();
    this.#known = { key, until: performance.now() + RECHECK_MS };
    key.catch(() => (this.#known = undefined));
    return key;
  }

  async publicKeys(): Promise<{ keys: JsonObject[] }> {
    await this.current();
    const keys: JsonObject[] = JSON.parse(`[${(await this.#store.published()).join()}]`);
    return { keys };
  }

  async rotate(actor: Actor): Promise<string> {
    if (this.#configured !== undefined) {
      const message = 'The signing key comes from BELAY_SIGNING_KEY. To rotate it, change that variable and restart.';
      throw new BelayError('invalid_request', message);
    }
    await this.#store.replace(await this.#generate(), actor);
    this.#known = undefined;
    return (await this.current()).kid;
  }

  async #load(): Promise<SigningKey> {
    const { publicKey, ...key } = await readKey(this.#configured ?? (await this.#shared()));
    await this.#store.publish(key.kid, publicKey, PUBLISHED_MS);
    return key;
  }

  async #shared(): Promise<string> {
    const { id, privateKey } = await this.#store.current(await this.#generate());
    return this.#encryption.decryptIfEncrypted(privateKey, purposeOf(id));
  }

  async #generate() {
    const jwk = JSON.stringify(generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' }));
    const { kid: id, publicKey } = await readKey(jwk);
    return { id, publicKey, privateKey: this.#encryption.encryptIfKeyed(jwk, purposeOf(id)) };
  }
}

function purposeOf(id: string): string {
  return `signing-key/${id}`;
}

/** The id is always the key's thumbprint, so that two keys never share one. */
async function readKey(jwk: string): Promise<SigningKey & { publicKey: string }> {
  const { calculateJwkThumbprint } = await import('jose');
  const privateKey = createPrivateKey({ key: JSON.parse(jwk), format: 'jwk' });
  const publicKey = createPublicKey(privateKey);
  const kid = await calculateJwkThumbprint(publicKey);
  const alg = privateKey.asymmetricKeyType === 'ed25519' ? 'EdDSA' : 'ES256';
  const shown = { ...publicKey.export({ format: 'jwk' }), kid, alg, use: 'sig' };
  return { kid, alg, privateKey, publicKey: JSON.stringify(shown) };
}
