import { isLoopbackUrl, type OAuthSettings } from '@belay/runtime';
import type { DocumentPath } from '@belay/workflow-model';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import type { oauthSchema } from './schema.ts';
import { readUrl } from './transport.ts';

type Written = z.output<typeof oauthSchema>;

/** The characters that RFC 6749 allows in a scope. */
const SCOPE = /^[!#-[\]-~]+$/;

/** Reads the `oauth` of the server, service or agent at `entry`. */
export function readOAuth(
  file: FileReading,
  given: boolean | Written | undefined,
  entry: DocumentPath,
  address: { readonly url: string; readonly headers: Readonly<Record<string, string>> },
): { oauth?: OAuthSettings } {
  if (!given) return {};
  const written = given === true ? {} : given;
  const at = [...entry, 'oauth'];
  const refuse = (path: DocumentPath, message: string, hint: string) =>
    reportProblem(file, [...at, ...path], { code: 'bad_oauth', message, hint }, 'key');

  const url = URL.parse(address.url);
  if (Object.keys(address.headers).some((name) => name.toLowerCase() === 'authorization'))
    refuse([], '"oauth" sets the Authorization header, which is also under "headers".', 'Keep one of them.');
  else if (url?.username || url?.password)
    refuse([], '"oauth" sets the Authorization header, as the user and password in "url" do.', 'Keep one of them.');
  for (const [key, message, hint] of clashesIn(written)) refuse([key], message, hint);

  const text = (key: 'client_id' | 'client_secret') => {
    const value = written[key] && expandVariables(file, written[key], [...at, key]).trim();
    if (value === '' && file.needsVariables) refuse([key], `"${key}" is empty.`, 'Check the variable in it.');
    return value;
  };
  const endpoint = (key: 'token_url' | 'authorization_url') => {
    const value = written[key] && readUrl(file, written[key], at, key);
    const parsed = URL.parse(value ?? '');
    if (parsed?.protocol === 'http:' && !isLoopbackUrl(parsed) && !value?.includes('${'))
      refuse([key], `"${key}" would carry credentials unencrypted.`, 'Use https, or a loopback address.');
    return value;
  };
  const scopes = written.scopes?.flatMap((item, index) => {
    const words = expandVariables(file, item, [...at, 'scopes', index]).match(/\S+/g) ?? [];
    if (!words.every((scope) => SCOPE.test(scope)))
      refuse(['scopes', index], 'This is not an OAuth scope.', 'A scope is ASCII, with no double quote or backslash.');
    return words;
  });
  const clientSecret = text('client_secret');
  if (clientSecret && !/^\$\{.*\}$/.test(clientSecret)) file.secrets.addPassword('client_secret', clientSecret);
  return {
    oauth: {
      grant: written.grant ?? 'authorization_code',
      perUser: written.per_user ?? false,
      scopes: scopes && [...new Set(scopes)],
      clientId: text('client_id'),
      clientSecret,
      tokenUrl: endpoint('token_url'),
      authorizationUrl: endpoint('authorization_url'),
      resource: written.resource && expandVariables(file, written.resource, [...at, 'resource']),
    },
  };
}

/** The keys that do not go together, each with a message and a hint. */
function* clashesIn(written: Written): Generator<[keyof Written, string, string]> {
  const { client_id: id, client_secret: secret, token_url: tokenUrl, authorization_url: authorizationUrl } = written;
  if (written.grant === 'client_credentials') {
    if (written.per_user)
      yield ['per_user', 'Client credentials are the same for every caller.', 'Remove "per_user" or "grant".'];
    if (authorizationUrl)
      yield ['authorization_url', "Client credentials need no person's consent.", 'Remove "authorization_url".'];
    if (!id || !secret)
      yield ['grant', 'Client credentials need a "client_id" and a "client_secret".', 'Add those from the provider.'];
  } else if (secret && !id) {
    yield ['client_secret', 'This secret has no "client_id".', 'Add the id that the provider gave with it.'];
  } else if (tokenUrl && !authorizationUrl) {
    const hint = 'Add it, or write "grant: client_credentials" if no person has to consent.';
    yield ['token_url', '"token_url" needs an "authorization_url" too.', hint];
  } else if (authorizationUrl && !tokenUrl) {
    yield ['authorization_url', '"authorization_url" needs a "token_url" too.', 'Add it.'];
  } else if (tokenUrl && !id) {
    const hint = 'Create a client at the provider, and add its id.';
    yield ['token_url', 'Without discovery Belay cannot register itself, so it needs a "client_id".', hint];
  }
}
