import type { Wait } from '@belay/runtime';
import { groupBy } from '@belay/workflow-model';

/**
 * Whether `parent` would wait for `child` for ever, because the child can end only after the parent has. `waits` is all
 * that the child waits for. Runs that can end are struck off until no more can be, and a deadlock is what is left.
 */
export function isDeadlock(parent: string, child: string, waits: readonly Wait[]): boolean {
  if (parent === child) return true;
  // A cycle through the parent's hold on a thread comes back to the child without passing the parent's run.
  if (!waits.some(({ awaited, holdOf }) => awaited === parent || (awaited === child && holdOf === parent)))
    return false;
  const stuck = groupBy(
    [...waits, { waiter: parent, awaited: child, limit: null, holdOf: null }],
    ({ waiter }) => waiter,
  );
  for (let before = -1; stuck.size !== before; ) {
    before = stuck.size;
    for (const [run, own] of stuck) {
      const left = own.filter(({ awaited }) => stuck.has(awaited));
      if (left.every(({ limit }) => limit !== null && left.length < limit)) stuck.delete(run);
    }
  }
  return stuck.has(child);
}
