import { type Infrastructure, workflowUseCases } from '@belay/platform';
import { type PlanCache, Servers, type withSkills } from '@belay/runtime';

export function skillServices(infrastructure: Infrastructure, plans: PlanCache): Parameters<typeof withSkills>[1] {
  const { settings } = infrastructure;
  const { catalog, checker, registry, offerings } = workflowUseCases(infrastructure, plans);
  return { checker, registry, offerings, servers: new Servers(catalog), settings };
}
