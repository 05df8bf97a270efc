import { type Principal, TRIGGER_NAMES } from './principal.ts';

/** Stands before the name of whoever started a run that 0.1 stored, which has no id. */
const BY_NAME = 'name:';

/**
 * Whose OAuth grants a caller or a run uses: the id of the key or of the OIDC subject. A name would not do, since
 * another key can be given the same one. A child or an undo run has its topmost run's user. A retry has that of whoever
 * asked for it, who may have changed the workflow.
 */
export function userOf(
  who: Pick<Principal, 'id'> | { readonly startedBy: string; readonly startedById: string | null },
): string {
  if (!('startedBy' in who)) return who.id;
  const { startedBy, startedById } = who;
  return startedById ?? (isPerson(startedBy) ? BY_NAME + startedBy : startedBy);
}

/** False for a trigger, and for the starter of a run that 0.1 stored. Nobody can sign in as those to give a consent. */
export function isPerson(user: string): boolean {
  return user !== TRIGGER_NAMES.cron && user !== TRIGGER_NAMES.webhook && !user.startsWith(BY_NAME);
}
