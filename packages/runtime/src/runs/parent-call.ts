import type { Lineage, RunKey } from '../ports/journal-store.ts';

export interface ParentCall {
  readonly path: string;
  readonly round: number;
}

export function parentOf(
  namespace: string,
  { ancestors, parentCall }: Lineage,
): { run: RunKey; call: ParentCall } | undefined {
  const runId = ancestors.at(-1);
  if (runId === undefined || parentCall === null) return undefined;
  const call: ParentCall = JSON.parse(parentCall);
  return { run: { runId, namespace }, call };
}
