import { unescape as decodePercents } from 'node:querystring';
import { FailureError } from '../failure.ts';

interface Written {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

/**
 * Checks the settings here, because the errors of `URL` and `Headers` quote the values, which may be secrets.
 * `subject` starts a sentence, such as `The server "crm"`. Throws a `FailureError`.
 */
export function httpAddress(settings: Written, subject: string, definedAt: string): { url: URL; headers: Headers } {
  const invalid = (what: string) => {
    const message = `${subject} has ${what}. Correct ${definedAt}.`;
    return new FailureError({ kind: 'refused', code: 'invalid_server', message });
  };
  const url = URL.parse(settings.url);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw invalid('a url that is not an HTTP address');
  const headers = new Headers();
  if (url.username || url.password) {
    const credentials = Buffer.from(decodePercents(`${url.username}:${url.password}`));
    headers.set('authorization', `Basic ${credentials.toString('base64')}`);
    url.username = '';
    url.password = '';
  }
  for (const [name, value] of Object.entries(settings.headers)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /[^\t\x20-\x7e\x80-\xff]/.test(value.trim())) {
      throw invalid(`a character that HTTP does not allow in its header "${name}"`);
    }
    headers.set(name, value.trim());
  }
  return { url, headers };
}
