import { unescape as decode } from 'node:querystring';
import { type AgentSettings, basicAuthorization } from '@belay/runtime';
import { escapePattern, isJsonList, isJsonObject, type Json } from '@belay/workflow-model';

const CREDENTIAL_HEADER = /auth|key|token|secret|cookie|pass/i;
/** A shorter value would be found inside ordinary words. */
const SHORTEST_CREDENTIAL = 6;
const HIDDEN = '[hidden]';
/** A network error may name the address that the agent's host resolved to. */
const IP_ADDRESS = /\b\d{1,3}(\.\d{1,3}){3}(:\d+)?\b|\[[\da-f]*:[\da-f:]+\](:\d+)?|(?<!\w)[\da-f]*::[\da-f:]+/gi;

/** Takes an exposed agent's address and credentials out of what its callers are shown. */
export class Concealment {
  readonly #addresses: readonly URL[];
  readonly #pattern: RegExp;

  /** `others` are the addresses that the agent's card gives. */
  constructor({ url, headers }: AgentSettings, others: readonly URL[] = []) {
    const own = URL.parse(url);
    this.#addresses = own ? [own, ...others] : others;
    const credentials = [
      ...Object.entries(headers).flatMap(([name, value]) =>
        CREDENTIAL_HEADER.test(name) ? [value.trim().replace(/^\w+ +/, '')] : [],
      ),
      ...(own?.username || own?.password ? [basicAuthorization(own).replace('Basic ', ''), decode(own.password)] : []),
      ...(own ? [own.password, ...own.searchParams.values()] : []),
    ].filter((value) => value.length >= SHORTEST_CREDENTIAL);
    const places = this.#addresses.flatMap(placesOn);
    this.#pattern = new RegExp([...credentials.map(escapePattern), ...places, escapePattern(url)].join('|'), 'gi');
  }

  isOwn(url: URL): boolean {
    return this.#addresses.some(({ hostname }) => hostname === url.hostname.replace(/\.$/, ''));
  }

  text(text: string): string {
    return text.replace(this.#pattern, HIDDEN);
  }

  /** For a failure's message, which may quote the network's own errors. */
  failure(message: string): string {
    const hosts = this.#addresses.map(({ hostname }) => escapePattern(hostname)).join('|') || '(?!)';
    // The quotes spare the agent's name, which is often that of its host.
    const bare = new RegExp(String.raw`(?<![\w"])(?:${hosts})(?![\w"])`, 'gi');
    return this.text(message).replace(IP_ADDRESS, HIDDEN).replace(bare, HIDDEN).replace(` at ${HIDDEN}`, '');
  }

  value(value: Json): Json {
    if (typeof value === 'string') return this.text(value);
    if (isJsonList(value)) return value.map((item) => this.value(item));
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.text(key), this.value(item)]));
  }
}

/**
 * Patterns for an address on the same host, with any scheme and port. The bare name counts too, unless it could be an
 * ordinary word, is the domain of a mail address, or is the loopback address, which tells nothing.
 */
function placesOn({ hostname }: URL): string[] {
  const host = escapePattern(hostname);
  const rest = String.raw`(?::\d+)?(?:/[^\s"'<>)]*)?`;
  const isTelling = /[.:]/.test(hostname) && !/^(127\.|\[::1\])/.test(hostname);
  return [
    String.raw`\b[a-z][a-z\d+]{1,15}://(?:[^\s/@"']{1,200}@)?${host}(?![\w-])${rest}`,
    String.raw`(?<![a-z\d.-])${host}(?=:\d)${rest}`,
    ...(isTelling ? [String.raw`(?<![a-z\d.@-])${host}(?![\w-]|\.\w)${rest}`] : []),
  ];
}
