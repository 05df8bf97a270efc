import { DEFAULT_NAMESPACE, FOLDER_AUTHOR } from '../access/principal.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { WorkflowStore } from '../ports/workflow-store.ts';

const PAGE = 500;

/**
 * The ids of workflows that came from a folder, are not among `filed` and still have triggers. They are only pointed
 * out: to a gateway with an older folder, or with none mounted, sound workflows look the same.
 */
export async function findUnfiledTriggers(
  store: WorkflowStore,
  plans: PlanCache,
  filed: ReadonlySet<string>,
): Promise<string[]> {
  const namespace = DEFAULT_NAMESPACE;
  const found: string[] = [];
  let after: string | undefined;
  do {
    const { items, next } = await store.list(namespace, { limit: PAGE, after });
    const others = items.filter(({ id }) => !filed.has(id)).map(({ id }) => ({ namespace, id }));
    for (const head of await store.heads(others)) {
      if (head?.revisedBy !== FOLDER_AUTHOR) continue;
      if ((await plans.read(namespace, head.planHash)).triggers) found.push(head.id);
    }
    after = next ?? undefined;
  } while (after !== undefined);
  return found;
}
