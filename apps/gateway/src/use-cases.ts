import { Authenticator } from '@belay/auth';
import { Infrastructure } from '@belay/platform';
import {
  Executions,
  Handoffs,
  Idempotency,
  Keys,
  Launcher,
  LiveCatalog,
  Offerings,
  PlanCache,
  Registry,
  Retries,
  Runs,
  RunTests,
  RunWatcher,
  SecretGuard,
  Servers,
  Signals,
  WorkflowChecker,
  WorkItems,
} from '@belay/runtime';
import type { Provider } from '@nestjs/common';

const WIRED = Symbol('use cases');
const USE_CASES = [
  Handoffs,
  Authenticator,
  Executions,
  Keys,
  Launcher,
  Offerings,
  Registry,
  Retries,
  Runs,
  RunTests,
  Servers,
  WorkflowChecker,
  WorkItems,
];

/** The runtime knows nothing of Nest. Its use cases are wired by hand, and each is then injectable by its class. */
export function useCases(adminKey: string): Provider[] {
  const wire = (
    { settings, stores, bus, builtInServers }: Infrastructure,
    plans: PlanCache,
    signals: Signals,
  ): object[] => {
    const { limits } = settings;
    const { inputBytes } = limits;
    const catalog = new LiveCatalog(bus, settings, builtInServers);
    const secrets = new SecretGuard([...settings.secrets, adminKey]);
    const idempotency = new Idempotency(stores.idempotency);
    const checker = new WorkflowChecker(catalog, limits.document, settings.allow, secrets);
    const registry = new Registry(stores.workflows, plans, checker, idempotency);
    const watcher = new RunWatcher(bus);
    const runs = new Runs(stores.runs, signals, watcher, idempotency);
    const launcher = new Launcher({
      store: stores.runs,
      plans,
      checker,
      registry,
      idempotency,
      secrets,
      signals,
      runs,
      inputBytes,
    });
    return [
      new Authenticator(adminKey, stores.keys, limits.requestsPerSecond),
      new Executions({ store: stores.runs, plans, launcher, idempotency, watcher }),
      new Keys(stores.keys, idempotency, secrets),
      new Retries({ store: stores.runs, plans, checker, registry, idempotency, signals, runs }),
      new Offerings(stores.workflows, registry, plans),
      new RunTests(stores.runs, plans, settings),
      new Servers(catalog),
      new Handoffs(stores.items, signals, idempotency, settings.agents),
      new WorkItems(stores.items, signals, idempotency, secrets, inputBytes),
      checker,
      registry,
      runs,
      launcher,
    ];
  };
  return [
    { provide: WIRED, inject: [Infrastructure, PlanCache, Signals], useFactory: wire },
    ...USE_CASES.map((type) => ({
      provide: type,
      inject: [WIRED],
      useFactory: (wired: object[]) => wired.find((useCase) => useCase instanceof type),
    })),
  ];
}
