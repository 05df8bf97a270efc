import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BelayError, messageOf } from '@belay/workflow-model';

/** `BELAY_HOME`: the generated admin key, and where the local server listens. */
export class Home {
  readonly keyFile: string;
  readonly #folder: string;
  readonly #addressFile: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.keyFile = join(folder, 'admin.key');
    this.#addressFile = join(folder, 'server.url');
  }

  savedKey(): string | undefined {
    return this.#read(this.keyFile);
  }

  /** Of two processes that start at once, one links its key into place and both then read that one. */
  ensureKey(): string {
    const saved = this.savedKey();
    if (saved) return saved;
    const key = `belay_${randomBytes(24).toString('base64url')}`;
    this.#write(this.keyFile, key, (draft) => {
      if (existsSync(this.keyFile) && !this.savedKey()) rmSync(this.keyFile);
      try {
        linkSync(draft, this.keyFile);
      } catch {
        if (!existsSync(this.keyFile)) renameSync(draft, this.keyFile);
      }
    });
    return this.savedKey() ?? key;
  }

  serverUrl(): string | undefined {
    return this.#read(this.#addressFile);
  }

  /** Returns the function that takes the announcement back. */
  announce(url: string): () => void {
    this.#write(this.#addressFile, url, (draft) => renameSync(draft, this.#addressFile));
    return () => {
      if (this.serverUrl() === url) rmSync(this.#addressFile, { force: true });
    };
  }

  #read(file: string): string | undefined {
    return this.#using(() => (existsSync(file) ? readFileSync(file, 'utf8').trim() || undefined : undefined));
  }

  #write(file: string, text: string, putInPlace: (draft: string) => void): void {
    this.#using(() => {
      const draft = `${file}.${process.pid}`;
      mkdirSync(this.#folder, { recursive: true });
      // The folder holds secrets and a database, and usually lies inside a repository.
      if (!existsSync(join(this.#folder, '.gitignore'))) writeFileSync(join(this.#folder, '.gitignore'), '*\n');
      writeFileSync(draft, `${text}\n`, { mode: 0o600 });
      putInPlace(draft);
      rmSync(draft, { force: true });
    });
  }

  #using<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (error instanceof BelayError) throw error;
      throw new BelayError(
        'bad_settings',
        `Cannot use ${this.#folder}: ${messageOf(error)}. Set BELAY_HOME to a folder of your own.`,
      );
    }
  }
}
