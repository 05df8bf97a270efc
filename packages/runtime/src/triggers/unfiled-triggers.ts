import { DEFAULT_NAMESPACE, FOLDER_AUTHOR } from '../access/principal.ts';
import { everyItem } from '../page.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { WorkflowStore } from '../ports/workflow-store.ts';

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
  for await (const { id } of everyItem((page) => store.list(namespace, page))) {
    const head = filed.has(id) ? null : await store.head({ namespace, id });
    if (head?.revisedBy === FOLDER_AUTHOR && (await plans.read(namespace, head.planHash)).triggers) found.push(id);
  }
  return found;
}
