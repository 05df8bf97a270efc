// A tool's name depends only on the settings, never on which servers are up, so a name cannot come to mean another tool.
import { hash } from 'node:crypto';

/** The strictest rule among the models' APIs. */
const ACCEPTED = /^[\w-]{1,64}$/;
const BEFORE_DIGEST = 55;

const simplify = (text: string) => text.replace(/[^\w-]/g, '_').slice(0, BEFORE_DIGEST);

/**
 * Gives `plain`, such as `crm__find`, unless clients would refuse it, or it could be a tool of one of the `rivals`: the
 * servers that have a better claim to names that begin like theirs. Then it is simplified, and ends in a hash of
 * `qualified`, such as `crm.find`.
 */
export function nameFor(plain: string, qualified: string, rivals: readonly string[]): string {
  if (ACCEPTED.test(plain) && !rivals.some((rival) => plain.startsWith(`${rival}__`))) return plain;
  return `${simplify(plain)}_${hash('sha256', qualified).slice(0, 8)}`;
}

/** Whether the name may be that of one of this server's tools. */
export function mayBelongTo(name: string, server: string): boolean {
  return name.startsWith(simplify(`${server}__`));
}
