import type { TrustedIssuer } from '@belay/runtime';
import type { z } from 'zod';
import { type FileReading, reportProblem } from './file-reading.ts';
import type { issuerSchema } from './schema.ts';
import { readUrl } from './transport.ts';

export function readIssuers(file: FileReading, written: readonly z.output<typeof issuerSchema>[]): TrustedIssuer[] {
  const seen = new Set<string>();
  return written.map(({ issuer: address, jwks_url: keys, namespace, scopes }, index) => {
    const at = ['a2a', 'trusted_issuers', index];
    const issuer = readUrl(file, address, at, 'issuer').replace(/\/+$/, '');
    if (seen.has(issuer)) {
      const problem = { code: 'bad_issuer', message: 'This issuer is listed twice.', hint: 'Keep one entry.' };
      reportProblem(file, [...at, 'issuer'], problem);
    }
    seen.add(issuer);
    const jwksUrl = keys === undefined ? `${issuer}/.well-known/jwks.json` : readUrl(file, keys, at, 'jwks_url');
    return { issuer, jwksUrl, namespace, scopes };
  });
}
