import { createCipheriv, createDecipheriv, createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { BelayError } from '@belay/workflow-model';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;
/**
 * An encrypted value is `enc1.KEY_ID.PURPOSE_HASH.DATA`. The data is the IV, the tag and the ciphertext. The purpose's
 * hash is there so that a value can be moved to another key without knowing its purpose.
 */
const ENCRYPTED = /^enc1\.([\da-f]{12})\.([\w-]{22})\.([\w-]+)$/;

/**
 * Encrypts the credentials that the database holds. The first key encrypts, and any of them decrypts. `purpose` names
 * the place where a value is stored. It is authenticated, so a value that is copied to another row does not decrypt.
 */
export class Encryption {
  /** In the keys' order. Empty if the installation has no key. An id reveals nothing about its key. */
  readonly keyIds: readonly string[];
  readonly #keys: ReadonlyMap<string, Uint8Array>;

  /** Each key has 32 bytes. */
  constructor(keys: readonly Uint8Array[]) {
    this.#keys = new Map(keys.map((key) => [idOf(key), key]));
    this.keyIds = [...this.#keys.keys()];
  }

  encrypt(text: string, purpose: string): string {
    return this.#encrypt(text, hashOf(purpose));
  }

  /** If it throws, keep the stored value: a process with the right key may still be able to read it. */
  decrypt(stored: string, purpose: string): string {
    const { text, purposeHash } = this.#decrypt(stored);
    if (purposeHash !== hashOf(purpose)) throw damaged();
    return text;
  }

  /** For a credential that an installation with no key stores in clear. */
  encryptIfKeyed(text: string, purpose: string): string {
    return this.#keys.size > 0 ? this.encrypt(text, purpose) : text;
  }

  /** Reads what `encryptIfKeyed` stored. */
  decryptIfEncrypted(stored: string, purpose: string): string {
    return stored.startsWith('enc1.') ? this.decrypt(stored, purpose) : stored;
  }

  /** The same text for the same purpose, under the first key. */
  reencrypt(stored: string): string {
    const { text, purposeHash } = this.#decrypt(stored);
    return this.#encrypt(text, purposeHash);
  }

  /** 32 hex digits that cannot be made from the database alone. Undefined if the installation has no key. */
  sign(text: string): string | undefined {
    const [first] = this.#keys.values();
    return first && signatureOf(first, text);
  }

  /** Whether `sign` gave this, under any of the keys. */
  verify(text: string, signature: string): boolean {
    const given = Buffer.from(signature);
    return [...this.#keys.values()].some((key) => {
      const expected = Buffer.from(signatureOf(key, text));
      return expected.length === given.length && timingSafeEqual(expected, given);
    });
  }

  #encrypt(text: string, purposeHash: string): string {
    const [first] = this.#keys;
    if (!first) throw new BelayError('bad_settings', 'Belay cannot store a credential: set BELAY_ENCRYPTION_KEY.');
    const [id, key] = first;
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(purposeHash));
    const data = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return `enc1.${id}.${purposeHash}.${Buffer.concat([iv, cipher.getAuthTag(), data]).toString('base64url')}`;
  }

  #decrypt(stored: string): { text: string; purposeHash: string } {
    const [, id, purposeHash = '', data = ''] = ENCRYPTED.exec(stored) ?? [];
    if (id === undefined) throw damaged();
    const key = this.#keys.get(id);
    if (!key) {
      const message = `A stored credential was encrypted with a key (id ${id}) that this process lacks. Give every process the same BELAY_ENCRYPTION_KEY.`;
      throw new BelayError('bad_settings', message);
    }
    const bytes = Buffer.from(data, 'base64url');
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(purposeHash)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      const text = Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString();
      return { text, purposeHash };
    } catch {
      throw damaged();
    }
  }
}

function idOf(key: Uint8Array): string {
  return createHmac('sha256', key).update('key id').digest('hex').slice(0, 12);
}

function signatureOf(key: Uint8Array, text: string): string {
  return createHmac('sha256', key).update(`signature/${text}`).digest('hex').slice(0, 32);
}

function hashOf(purpose: string): string {
  return createHash('sha256').update(purpose).digest('base64url').slice(0, 22);
}

function damaged(): BelayError {
  return new BelayError('bad_settings', 'A stored credential cannot be decrypted: it was changed in the database.');
}
