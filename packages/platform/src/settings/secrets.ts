import { unescape } from 'node:querystring';

/** Masking a value that is no secret corrupts users' data, and short values turn up everywhere by chance. */
const SHORTEST_SECRET = 8;

const SECRET_WORD =
  /(?:token|secrets?|passw(?:or)?d|passphrase|credentials?|cookies?)$|^(?:(?:api|app|access|auth|private|secret)?keys?|o?auth|authorization|authentication|pass|pwd|pat)$/;

const HARMLESS_NAME =
  /^(?:(?:.*_)?(?:path|dir|directory|folder|root|file|home|host|hostname|port|region|level|mode|type|method|version|user|username|env)|(?:lc|xdg)_.*|(?:old)?pwd|logname|lang|language|tz|term|shell|display|editor|tmp|temp|tmpdir|pythonpath|classpath|userprofile|(?:local)?appdata|node_options|user_agent|accept|ssh_auth_sock|google_application_credentials)$/;

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[a-z]+/g) ?? [];
}

function isHarmless(name: string): boolean {
  return HARMLESS_NAME.test(wordsOf(name).join('_'));
}

/** By whole words, so that neither AUTHOR nor KEYBOARD counts. */
function looksSecret(name: string): boolean {
  return !isHarmless(name) && wordsOf(name).some((word) => SECRET_WORD.test(word));
}

/** Gathers the values that the runtime masks. */
export class Secrets {
  readonly #values = new Set<string>();

  /** Longest first, so that a secret inside another cannot leave the rest of that one showing. */
  list(): string[] {
    return [...this.#values].toSorted((a, b) => b.length - a.length);
  }

  add(value: string | undefined): void {
    const secret = value?.trim().replace(/^(?:bearer|basic|token) +/i, '') ?? '';
    if (secret.length >= SHORTEST_SECRET) this.#values.add(secret);
  }

  /** What a variable gave. `key` is the entry of `env` or `headers` that it went into, if it came from the environment. */
  addVariable(name: string, value: string, key?: string): void {
    if (looksSecret(name) || (key !== undefined && !isHarmless(name) && !isHarmless(key))) this.add(value);
  }

  addEntry(key: string, value: string): void {
    if (looksSecret(key) || /^bearer /i.test(value)) this.add(value);
    this.addUrl(value);
  }

  /** Knows `--token X`, `--token=X`, `TOKEN=X` and `Authorization: Bearer X`. */
  addArguments(args: readonly string[]): void {
    args.forEach((argument, index) => {
      const flag = args[index - 1] ?? '';
      if (/^--?[\w-]+$/.test(flag) && !argument.startsWith('--')) this.addEntry(flag, argument);
      const [, key, value] = /^(?:--[\w-]+=(?=[\w-]+[=:](?!\/\/).))?([\w-]+)[=:] *(.+)$/s.exec(argument) ?? [];
      if (key !== undefined && value !== undefined) this.addEntry(key, value);
      const [, option, rest] = /^(--[\w-]+)=(.+)$/s.exec(argument) ?? [];
      if (option !== undefined && rest !== undefined) this.addEntry(option, rest);
      this.addUrl(argument);
    });
  }

  /** Both as written and decoded, since a server may echo either. */
  addUrl(text: string): void {
    if (!/^[a-z][\w+.:-]*:\/\//i.test(text)) return;
    const password = /:\/\/[^/:?#]*:([^/?#]+)@/.exec(text)?.[1];
    const fromQuery = [...text.matchAll(/[?&]([^=&#?]+)=([^&#]*)/g)].filter(([, key = '']) => looksSecret(key));
    for (const value of [password ?? '', ...fromQuery.map(([, , written = '']) => written)]) {
      this.add(value);
      this.add(unescape(value));
    }
  }
}
