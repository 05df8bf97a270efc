import { unescape } from 'node:querystring';

/**
 * A value from the environment that is at least this long is presumed secret, unless its name is known to be harmless.
 */
const SHORTEST_BY_LENGTH = 16;
/** Below this, a name such as TOKEN_LIMIT or SORT_KEY more often holds a number or a word than a secret. */
const SHORTEST_BY_ANY_WORD = 8;
/** Shorter values are masked only if listed under `secrets`. They protect nothing, and turn up everywhere by chance. */
const SHORTEST_BY_NAME = 4;

const SECRET_WORD =
  /(?:token|secrets?|passw(?:or)?d|passphrase|credentials?|cookies?)$|^(?:(?:api|app|access|auth|private|secret)?keys?|o?auth|authorization|authentication|pass|pwd|pat)$/;

/** Matched against a name's words, joined by `_`. */
const SECRET_ENDING =
  /(?:token|secret|passw(?:or)?d|passphrase|(?:api|app|access|auth|private|secret)_?key|authorization|(?:^|_)(?:pass|pwd))$/;

const FLAG = /^(?:true|false|none|null|auto|unset|empty|enabled)$/i;

const HARMLESS_NAME =
  /^(?:(?:.*_)?(?:path|dir|directory|folder|root|file|home|host|hostname|port|region|level|mode|type|method|version|user|username|env)|(?:lc|xdg)_.*|(?:old)?pwd|logname|lang|language|tz|term|shell|display|editor|tmp|temp|tmpdir|pythonpath|classpath|userprofile|(?:local)?appdata|node_options|user_agent|accept|ssh_auth_sock|google_application_credentials)$/;

export interface NamedSecret {
  /** Its variable, or for a value that is written out, its key. */
  readonly name: string;
  readonly value: string;
}

/** `secrets` and `not_secrets` of belay.yaml. */
export interface SecretLists {
  readonly secrets: readonly string[];
  readonly notSecrets: readonly string[];
}

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return spaced.match(/[a-z]+/g) ?? [];
}

function isHarmless(name: string): boolean {
  return HARMLESS_NAME.test(wordsOf(name).join('_'));
}

/** By whole words, so that neither AUTHOR nor KEYBOARD counts. */
function isSecretByName(name: string, value: string): boolean {
  if (isHarmless(name)) return false;
  const words = wordsOf(name);
  if (value.length >= SHORTEST_BY_ANY_WORD) return words.some((word) => SECRET_WORD.test(word));
  return value.length >= SHORTEST_BY_NAME && !FLAG.test(value) && SECRET_ENDING.test(words.join('_'));
}

/** Of `Bearer X`, the secret is the `X`. */
function bare(value: string): string {
  return value.trim().replace(/^(?:bearer|basic|token) +/i, '');
}

/** Decides which values the runtime masks. The settings and a workflow's own variables go through the same rules. */
export class Secrets {
  /** Known to be secret. Listing them under `not_secrets` has no effect. */
  readonly #known: NamedSecret[] = [];
  /** Presumed secret because of their name or length. */
  readonly #presumed: NamedSecret[] = [];
  /** Every variable that was read, secret or not. */
  readonly #variables: NamedSecret[] = [];

  /** Longest first, and each value once. */
  list({ secrets, notSecrets }: SecretLists): NamedSecret[] {
    const listed = this.#variables.filter(({ name, value }) => secrets.includes(name) && value !== '');
    const presumed = this.#presumed.map((secret) => this.#underVariable(secret));
    // `not_secrets` exempts only a variable's whole value. A password inside a URL stays masked.
    const isLifted = ({ name, value }: NamedSecret) =>
      notSecrets.includes(name) && this.#variables.some((read) => read.name === name && read.value === value);
    const known = this.#known.map((secret) => this.#underVariable(secret));
    const byValue = new Map<string, NamedSecret>();
    for (const secret of [...known, ...listed, ...presumed.filter((found) => !isLifted(found))]) {
      if (!byValue.has(secret.value)) byValue.set(secret.value, secret);
    }
    return [...byValue.values()].toSorted((a, b) => b.value.length - a.value.length);
  }

  /** A key that Belay itself uses. A short one is a placeholder, such as the "ollama" that a local provider is given. */
  addKey(name: string, value = ''): void {
    if (bare(value).length >= SHORTEST_BY_ANY_WORD) this.#known.push({ name, value: bare(value) });
  }

  /** Known to be secret by where it is written, so a short one is masked too. */
  addPassword(name: string, value: string): void {
    if (value.length >= SHORTEST_BY_NAME) this.#known.push({ name, value });
  }

  /**
   * Records a variable's value. If it came from the environment, `key` is the entry of `env` or `headers` that it went
   * into.
   */
  addVariable(name: string, given: string, key?: string): void {
    const value = bare(given);
    this.#variables.push({ name, value });
    const isLong = key !== undefined && !isHarmless(name) && !isHarmless(key) && value.length >= SHORTEST_BY_LENGTH;
    if (isLong || isSecretByName(name, value)) this.#presumed.push({ name, value });
  }

  addEntry(key: string, given: string): void {
    const value = bare(given);
    if (isSecretByName(/^bearer /i.test(given) ? 'token' : key, value)) this.#presumed.push({ name: key, value });
    this.addUrl(given);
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
    const query = [...text.matchAll(/[?&]([^=&#?]+)=([^&#]*)/g)].map(([, key, value]) => [key, value]);
    for (const [name = '', written = ''] of [['password', password], ...query]) {
      for (const value of [written, unescape(written)])
        if (isSecretByName(name, value)) this.#presumed.push({ name, value });
    }
  }

  /** A value that was found by its key gets the name of the variable that gave it, if one did. */
  #underVariable({ name, value }: NamedSecret): NamedSecret {
    const givers = this.#variables.filter((read) => read.value.includes(value));
    const giver = givers.find((read) => read.name === name) ?? givers.find((read) => read.value === value) ?? givers[0];
    return { name: giver?.name ?? name, value };
  }
}
