import { BelayError } from '@belay/workflow-model';
import { z } from 'zod';

export const SCOPES = ['read', 'run', 'approve', 'write', 'events', 'metrics', 'admin'] as const;
export type ScopeName = (typeof SCOPES)[number];

export const DEFAULT_NAMESPACE = 'default';

/** Lower case only, since a namespace is also used as a folder name, on file systems that may ignore case. */
export const namespaceSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, 'must be up to 63 lower-case letters, digits, hyphens and underscores');

/**
 * Whether an entry of the settings, such as a server, is open to the namespace. An entry with no `namespaces` is open
 * to all.
 */
export function admits(
  { namespaces }: { readonly namespaces?: readonly string[] | undefined },
  namespace: string,
): boolean {
  return namespaces?.includes(namespace) ?? true;
}

/**
 * The authenticated caller. Every use case takes one and checks its scopes itself, so that no protocol can forget to.
 */
export interface Principal {
  readonly id: string;
  readonly name: string;
  readonly namespace: string;
  readonly scopes: readonly ScopeName[];
  /** What the issuer of the caller's token writes before each scope. Messages name scopes with it. */
  readonly scopePrefix?: string;
  readonly roles: readonly string[];
  /** True for the first admin key (BELAY_ADMIN_KEY), which may mark workflows as trusted. */
  readonly isOperator: boolean;
}

export const OPERATOR: Principal = {
  id: 'operator',
  name: 'admin',
  namespace: DEFAULT_NAMESPACE,
  scopes: SCOPES,
  roles: [],
  isOperator: true,
};

/** The author of the revisions that come from the `workflows` folders. */
export const FOLDER_AUTHOR = 'workflows folder';

/** The `started_by` of the runs that triggers start. */
export const TRIGGER_NAMES = { cron: 'cron trigger', webhook: 'webhook trigger' } as const;

export function isTriggerName(name: string): boolean {
  return Object.values<string>(TRIGGER_NAMES).includes(name);
}

/**
 * Whether a name is the operator's, the folders' or a trigger's. No key may have such a name, or it could impersonate
 * them in `approvers`, `started_by`, `completed_by` or `created_by`.
 */
export function isReservedName(name: string): boolean {
  return [OPERATOR.name, FOLDER_AUTHOR, ...Object.values(TRIGGER_NAMES)].includes(normalizeName(name));
}

/**
 * The prefixes of the names and roles that come from OIDC tokens. An API key's name and roles may not start with them.
 */
export const TOKEN_PREFIXES = { name: 'oidc:', role: 'oidc-role:' } as const;

export function isTokenName(name: string): boolean {
  return Object.values(TOKEN_PREFIXES).some((prefix) => normalizeName(name).startsWith(prefix));
}

/** Two keys of one name are one person, however the name is spelt. */
export function isSamePerson(name: string, other: string): boolean {
  return normalizeName(name) === normalizeName(other);
}

function normalizeName(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .trim()
    .toLowerCase();
}

export function hasScope(principal: Principal, scope: ScopeName): boolean {
  return principal.scopes.includes(scope) || principal.scopes.includes('admin');
}

/** Any one of the scopes is enough. */
export function requireScope(principal: Principal, ...scopes: ScopeName[]): void {
  if (scopes.some((scope) => hasScope(principal, scope))) return;
  throw new BelayError('forbidden', `This needs ${describeMissingScope(principal, ...scopes)}.`);
}

/** The end of a sentence that says which scope is needed and which are held, by the names that the caller knows. */
export function describeMissingScope(principal: Principal, ...needed: ScopeName[]): string {
  const { name, scopes, scopePrefix = '' } = principal;
  const named = (list: readonly ScopeName[]) => list.map((scope) => scopePrefix + scope);
  return `the ${named(needed).join(' or ')} scope, and the key "${name}" has: ${named(scopes).join(', ') || 'none'}`;
}
