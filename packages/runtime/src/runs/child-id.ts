import { v5 as nameBasedUuid } from 'uuid';
import type { RunKey } from '../ports/journal-store.ts';

/** A child's id follows from its parent's call, so starting it again is harmless, and it is found with no search. */
export function childId(parent: RunKey, { path, round }: { readonly path: string; readonly round: number }): string {
  return nameBasedUuid(JSON.stringify(['child', path, round]), parent.runId);
}
