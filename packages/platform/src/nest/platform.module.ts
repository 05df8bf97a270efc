import {
  DocumentWork,
  JournalStore,
  LiveBus,
  Logger,
  PlanCache,
  PlanStore,
  Signals,
  threadLimitsFor,
  WakeQueue,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type DynamicModule, Module, type ValueProvider } from '@nestjs/common';
import { Alerts } from '../health/alerts.ts';
import { MetricsRoute } from '../metrics/metrics-route.ts';
import { MemoryBudget } from '../serving/memory-budget.ts';
import { Problems } from '../serving/problem.ts';
import { HealthController } from './health.controller.ts';
import { JwksController } from './jwks.controller.ts';
import { provide } from './provide.ts';

const shared = [
  Alerts,
  MemoryBudget,
  Problems,
  provide(
    DocumentWork,
    { settings: Settings },
    ({ settings }) => new DocumentWork(threadLimitsFor(settings.limits.document)),
  ),
  provide(
    PlanCache,
    { store: PlanStore, documents: DocumentWork },
    ({ store, documents }) => new PlanCache(store, documents),
  ),
  provide(
    Signals,
    { journal: JournalStore, queue: WakeQueue, bus: LiveBus, logger: Logger },
    ({ journal, queue, bus, logger }) => new Signals(journal, queue, bus, logger),
  ),
];

/** What every app of a process can inject. */
@Module({ controllers: [HealthController, JwksController], providers: [MetricsRoute] })
export class PlatformModule {
  /** `opened` is what the command has opened for the process: its settings, its logger, each store, the queue and the bus. */
  static with(opened: readonly ValueProvider[]): DynamicModule {
    const providers = [...opened, ...shared];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
