import { Infrastructure } from '@belay/platform';
import {
  Launcher,
  LiveCatalog,
  PlanCache,
  Runs,
  RunWatcher,
  Signals,
  WorkflowChecker,
  WorkItems,
} from '@belay/runtime';
import type { Provider } from '@nestjs/common';

/** The runtime knows nothing of Nest, so its use cases are wired here. */
export const USE_CASES: Provider[] = [
  {
    provide: WorkflowChecker,
    inject: [Infrastructure],
    useFactory: ({ bus, settings, builtInServers }: Infrastructure) =>
      new WorkflowChecker(
        new LiveCatalog(bus, settings.servers, builtInServers),
        settings.limits.document,
        settings.allow,
      ),
  },
  {
    provide: Runs,
    inject: [Infrastructure, Signals],
    useFactory: ({ stores, bus }: Infrastructure, signals: Signals) =>
      new Runs(stores.runs, signals, new RunWatcher(bus)),
  },
  {
    provide: Launcher,
    inject: [Infrastructure, PlanCache, WorkflowChecker, Signals, Runs],
    useFactory: (
      { stores, settings }: Infrastructure,
      plans: PlanCache,
      checker: WorkflowChecker,
      signals: Signals,
      runs: Runs,
    ) => new Launcher({ store: stores.runs, plans, checker, signals, runs, inputBytes: settings.limits.inputBytes }),
  },
  {
    provide: WorkItems,
    inject: [Infrastructure, Signals],
    useFactory: ({ stores, settings }: Infrastructure, signals: Signals) =>
      new WorkItems(stores.items, signals, settings.limits.inputBytes),
  },
];
