import { BelayError } from '@belay/workflow-model';

/** What must be true of the workflow for a change to be made. */
export type Precondition = 'new' | 'exists' | readonly number[] | undefined;

export function checkPrecondition(id: string, revision: number | undefined, precondition: Precondition): void {
  const name = JSON.stringify(id);
  if (precondition === undefined) return;
  if (precondition === 'new') {
    if (revision === undefined) return;
    throw new BelayError(
      'workflow_exists',
      `The workflow ${name} exists already. Update it with PUT, or give this one another id.`,
    );
  }
  if (revision === undefined)
    throw new BelayError('revision_changed', `The workflow ${name} does not exist, so it matches no revision.`);
  if (precondition === 'exists' || precondition.includes(revision)) return;
  throw new BelayError(
    'revision_changed',
    `The workflow ${name} is at revision ${revision} now. Read it again before you change it.`,
  );
}
