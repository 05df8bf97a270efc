import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { joinRoster, readRoster } from '@belay/local-postgres';
import { BelayError, messageOf } from '@belay/workflow-model';

const ASSISTANT_KEY = 'assistant.key';

/** `BELAY_HOME`: the generated keys, and where the local server listens. */
export class Home {
  readonly keyFile: string;
  readonly encryptionKeyFile: string;
  readonly #folder: string;
  readonly #servers: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.keyFile = join(folder, 'admin.key');
    this.encryptionKeyFile = join(folder, 'encryption.key');
    this.#servers = join(folder, 'servers');
  }

  savedKey(): string | undefined {
    return this.#read(this.keyFile);
  }

  /** Gives the admin key, and generates it the first time. */
  ensureKey(): string {
    return this.#ensure(this.keyFile, `belay_${randomBytes(24).toString('base64url')}`);
  }

  /** Gives the private database's encryption key, and generates it the first time. */
  ensureEncryptionKey(): string {
    return this.#ensure(this.encryptionKeyFile, randomBytes(32).toString('hex'));
  }

  savedAssistantKey(): string | undefined {
    return this.#read(join(this.#folder, ASSISTANT_KEY));
  }

  saveAssistantKey(key: string): void {
    const file = join(this.#folder, ASSISTANT_KEY);
    this.#write(file, key, (draft) => renameSync(draft, file));
  }

  /**
   * The URLs of the `belay up` processes that are alive, oldest first. A killed one is left out, since another
   * installation may have its port now.
   */
  async serverUrls(): Promise<string[]> {
    const notes = await readRoster(this.#servers).catch((error: unknown) => this.#refuse(error));
    return notes.toSorted().map((note) => note.slice(note.indexOf(' ') + 1));
  }

  /** Returns the function that takes the announcement back. */
  async announce(url: string): Promise<() => Promise<void>> {
    this.#using(() => this.#prepare());
    const note = `${new Date().toISOString()} ${url}`;
    const entry = await joinRoster(this.#servers, note).catch((error: unknown) => this.#refuse(error));
    return () => entry.leave();
  }

  /** If two processes race, one links its file into place and both use that key. */
  #ensure(file: string, key: string): string {
    const saved = this.#read(file);
    if (saved) return saved;
    this.#write(file, key, (draft) => {
      if (existsSync(file) && !this.#read(file)) rmSync(file);
      try {
        linkSync(draft, file);
      } catch {
        if (!existsSync(file)) renameSync(draft, file);
      }
    });
    return this.#read(file) ?? key;
  }

  #read(file: string): string | undefined {
    return this.#using(() => (existsSync(file) ? readFileSync(file, 'utf8').trim() || undefined : undefined));
  }

  #write(file: string, text: string, putInPlace: (draft: string) => void): void {
    this.#using(() => {
      const draft = `${file}.${process.pid}`;
      this.#prepare();
      writeFileSync(draft, `${text}\n`, { mode: 0o600, flush: true });
      putInPlace(draft);
      rmSync(draft, { force: true });
    });
  }

  #prepare(): void {
    mkdirSync(this.#folder, { recursive: true });
    // Keep the folder out of git. It holds secrets and a database, and is usually inside a repository.
    if (!existsSync(join(this.#folder, '.gitignore'))) writeFileSync(join(this.#folder, '.gitignore'), '*\n');
  }

  #using<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      return this.#refuse(error);
    }
  }

  #refuse(error: unknown): never {
    if (error instanceof BelayError) throw error;
    throw new BelayError(
      'bad_settings',
      `Cannot use ${this.#folder}: ${messageOf(error)}. Set BELAY_HOME to a folder of your own.`,
    );
  }
}
