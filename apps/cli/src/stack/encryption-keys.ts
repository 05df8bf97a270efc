import { relative } from 'node:path';
import { Encryption } from '@belay/auth';
import { oauthServersOf } from '@belay/runtime';
import { HOW_TO_MAKE_A_KEY, readEncryptionKeys, type Settings } from '@belay/settings';
import { type CredentialStore, IN_CLEAR } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Home } from './home.ts';

/** A process's encryption keys, and what it does with them to the credentials that are stored already. */
export class EncryptionKeys {
  readonly encryption: Encryption;
  /** The keys that must be masked, and that the settings do not know. */
  readonly secrets: readonly { name: string; value: string }[] = [];
  /** The variable or the file that the keys come from. */
  readonly source: string = 'BELAY_ENCRYPTION_KEY';

  /** The keys of BELAY_ENCRYPTION_KEY. Without it, the private database has a generated key, and another has none. */
  constructor({ encryptionKeys, databaseUrl, home: folder }: Settings) {
    if (encryptionKeys.length > 0 || databaseUrl !== undefined) {
      this.encryption = new Encryption(encryptionKeys);
      return;
    }
    const home = new Home(folder);
    const saved = home.ensureEncryptionKey();
    const keys = readEncryptionKeys(saved);
    this.source = relative('.', home.encryptionKeyFile);
    if (!keys) {
      const message = `${this.source} must hold 32 bytes as hex or base64, or several such keys with commas between them. Restore it from a backup.`;
      throw new BelayError('bad_settings', message);
    }
    this.encryption = new Encryption(keys);
    this.secrets = saved.split(',').map((key) => ({ name: 'BELAY_ENCRYPTION_KEY', value: key.trim() }));
  }

  get hasKey(): boolean {
    return this.encryption.keyIds.length > 0;
  }

  requireForOAuth(settings: Settings): void {
    const [server] = oauthServersOf(settings).values();
    if (!server || this.hasKey) return;
    const message = `${server.definedAt} needs BELAY_ENCRYPTION_KEY, which encrypts the tokens in the database. Give every process the same one. ${HOW_TO_MAKE_A_KEY}`;
    throw new BelayError('bad_settings', message);
  }

  /** Throws unless these keys open every stored credential. Returns the ids in use, and changes nothing. */
  async check(store: CredentialStore): Promise<string[]> {
    const inUse = await store.keyIds();
    const lacking = inUse.find((id) => id !== IN_CLEAR && !this.encryption.keyIds.includes(id));
    if (lacking === undefined) return inUse;
    const problem = this.hasKey ? `${this.source} does not hold it` : 'BELAY_ENCRYPTION_KEY is not set';
    const lines = [
      `The database holds credentials that were encrypted with another key (id ${lacking}), and ${problem}. Nothing has been changed.`,
      '  Set BELAY_ENCRYPTION_KEY to that key. If Belay generated it, it is in encryption.key in the BELAY_HOME of that time.',
      '  To change keys, list both: BELAY_ENCRYPTION_KEY=NEW,OLD.',
      `  If the key is lost for good, run: belay encryption discard ${lacking}`,
    ];
    throw new BelayError('bad_settings', lines.join('\n'));
  }

  /** Checks the keys, then puts every stored credential under the first. Returns how many that changed. */
  async reencrypt(store: CredentialStore): Promise<number> {
    const { encryption } = this;
    const stale = (await this.check(store)).filter((id) => this.hasKey && id !== encryption.keyIds[0]);
    let changed = 0;
    for (const id of stale) {
      changed += await store.rewrite(id, (stored, purpose) => {
        try {
          return id === IN_CLEAR ? encryption.encrypt(stored, purpose) : encryption.reencrypt(stored);
        } catch {
          // A damaged value stays under its old key, and must not keep the others there.
          return null;
        }
      });
    }
    return changed;
  }
}
