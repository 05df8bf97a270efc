import type { PlanCache } from '../plans/plan-cache.ts';
import type { FolderWorkflow } from '../ports/workflow-store.ts';

/** The workflows whose triggers still fire, though their ids are not among those that have files. */
export async function findUnfiledTriggers(
  workflows: readonly FolderWorkflow[],
  plans: PlanCache,
  filed: ReadonlySet<string>,
): Promise<FolderWorkflow[]> {
  const found: FolderWorkflow[] = [];
  for (const workflow of workflows) {
    if (workflow.triggersStopped || filed.has(workflow.id)) continue;
    if ((await plans.read(workflow.namespace, workflow.planHash)).triggers?.length) found.push(workflow);
  }
  return found;
}
