import { DEFAULT_NAMESPACE, type OidcSettings } from '@belay/runtime';
import type { z } from 'zod';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import type { oidcSchema } from './schema.ts';
import { readUrl } from './transport.ts';

const AT = ['auth', 'oidc'];

export function readOidc(file: FileReading, written: z.output<typeof oidcSchema>): OidcSettings {
  const { issuer, audience, jwks_url: keys, namespace, namespace_claim: claim } = written;
  if (namespace !== undefined && claim !== undefined) {
    const message = 'Tokens get their namespace from "namespace" or from "namespace_claim", not both.';
    const problem = { code: 'bad_issuer', message, hint: 'Remove one.' };
    reportProblem(file, [...AT, 'namespace'], problem);
  }
  return {
    issuer: readUrl(file, issuer, AT, 'issuer'),
    audiences: audience.map((name) => expandVariables(file, name, [...AT, 'audience'])),
    jwksUrl: keys === undefined ? undefined : readUrl(file, keys, AT, 'jwks_url'),
    nameClaim: written.name_claim,
    rolesClaim: written.roles_claim,
    scopesClaim: written.scopes_claim,
    scopePrefix: written.scope_prefix,
    namespace: claim === undefined ? (namespace ?? DEFAULT_NAMESPACE) : { claim },
  };
}
