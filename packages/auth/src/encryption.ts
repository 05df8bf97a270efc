import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { BelayError } from '@belay/workflow-model';

const CIPHER = 'aes-256-gcm';
const IV_BYTES = 12;
const TAG_BYTES = 16;
/** An encrypted value is `enc1.KEY_ID.DATA`, where the data is the IV, the tag and the ciphertext in base64url. */
const ENCRYPTED = /^enc1\.([\da-f]{12})\./;

/** The id of the key that encrypted a stored value, or null if the value is in clear. */
export function keyIdOf(stored: string): string | null {
  return ENCRYPTED.exec(stored)?.[1] ?? null;
}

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
    const idOf = (key: Uint8Array) => createHmac('sha256', key).update('key id').digest('hex').slice(0, 12);
    this.#keys = new Map(keys.map((key) => [idOf(key), key]));
    this.keyIds = [...this.#keys.keys()];
  }

  encrypt(text: string, purpose: string): string {
    const [first] = this.#keys;
    if (!first) throw new BelayError('bad_settings', 'Belay cannot store a credential: set BELAY_ENCRYPTION_KEY.');
    const [id, key] = first;
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, key, iv).setAAD(Buffer.from(purpose));
    const data = Buffer.concat([cipher.update(text, 'utf8'), cipher.final()]);
    return `enc1.${id}.${Buffer.concat([iv, cipher.getAuthTag(), data]).toString('base64url')}`;
  }

  /** If it throws, keep the stored value: a process with the right key may still be able to read it. */
  decrypt(stored: string, purpose: string): string {
    const id = keyIdOf(stored);
    if (id === null) throw damaged();
    const key = this.#keys.get(id);
    if (!key) {
      const message = `A stored credential was encrypted with a key (id ${id}) that this process lacks. Give every process the same BELAY_ENCRYPTION_KEY.`;
      throw new BelayError('bad_settings', message);
    }
    const bytes = Buffer.from(stored.replace(ENCRYPTED, ''), 'base64url');
    try {
      const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(purpose)).setAuthTag(bytes.subarray(IV_BYTES, IV_BYTES + TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES + TAG_BYTES)), decipher.final()]).toString();
    } catch {
      throw damaged();
    }
  }
}

function damaged(): BelayError {
  return new BelayError('bad_settings', 'A stored credential cannot be decrypted: it was changed in the database.');
}
