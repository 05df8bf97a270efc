import { basicAuthorization } from '@belay/runtime';
import { FailureError } from '../failure.ts';

/** These say how the connection is used or where a body ends. undici sets them itself, or refuses a request that has one. */
const CONNECTION_HEADER = /^(content-length|expect|keep-alive|transfer-encoding|upgrade)$/i;

interface AddressSettings {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

/**
 * Checks the settings here, because the errors of `URL` and `Headers` quote the values, which may be secrets.
 * `subject` starts a sentence, such as `The server "crm"`. Throws a `FailureError`.
 */
export function httpAddress(
  settings: AddressSettings,
  subject: string,
  definedAt: string,
): { url: URL; headers: Headers } {
  const invalid = (what: string) => {
    const message = `${subject} has ${what}. Correct ${definedAt}.`;
    return new FailureError({ kind: 'refused', code: 'invalid_server', message });
  };
  const url = URL.parse(settings.url);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw invalid('a url that is not an HTTP address');
  const headers = new Headers();
  if (url.username || url.password) {
    headers.set('authorization', basicAuthorization(url));
    url.username = '';
    url.password = '';
  }
  for (const [name, value] of Object.entries(settings.headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t\x20-\x7e\x80-\xff]/.test(value.trim())) {
      throw invalid(`a character that HTTP does not allow in its header "${name}"`);
    }
    if (CONNECTION_HEADER.test(name)) throw invalid(`the header "${name}", which only Belay's HTTP client may set`);
    headers.set(name, value.trim());
  }
  return { url, headers };
}
