import { unescape as decode } from 'node:querystring';
import { type AgentSettings, basicAuthorization } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json } from '@belay/workflow-model';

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
    // A host's bare name may be an ordinary word, or the domain of a mail address, so it stays in the agent's own words.
    const places = this.#addresses.map(
      ({ host, port }) => String.raw`(?:\b[a-z]{2,5}://)${port ? '?' : ''}${literal(host)}(?![\w-])(?:/[^\s"'<>)]*)?`,
    );
    this.#pattern = new RegExp([...credentials.map(literal), ...places, literal(url)].join('|'), 'gi');
  }

  isOwn(url: URL): boolean {
    return this.#addresses.some(({ host }) => host === url.host);
  }

  text(text: string): string {
    return text.replace(this.#pattern, HIDDEN);
  }

  /** For a failure's message, which may quote the network's own errors. */
  failure(message: string): string {
    const hosts = this.#addresses.map(({ hostname }) => literal(hostname)).join('|') || '(?!)';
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

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
