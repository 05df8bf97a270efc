import {
  Idempotency,
  LiveCatalog,
  Offerings,
  type PlanCache,
  Registry,
  SecretGuard,
  WorkflowChecker,
} from '@belay/runtime';
import type { Infrastructure } from '../nest/infrastructure.ts';

/** What it takes to check and publish workflows. A worker needs it too, for the skills. */
export function workflowUseCases({ settings, stores, bus }: Infrastructure, plans: PlanCache) {
  const catalog = new LiveCatalog(bus, settings);
  const secrets = new SecretGuard([...settings.secrets, settings.adminKey ?? '']);
  const idempotency = new Idempotency(stores.idempotency);
  const checker = new WorkflowChecker(catalog, settings.limits.document, settings.allow, secrets);
  const registry = new Registry(stores.workflows, plans, checker, idempotency);
  return {
    catalog,
    secrets,
    idempotency,
    checker,
    registry,
    offerings: new Offerings(stores.workflows, registry, plans),
  };
}
