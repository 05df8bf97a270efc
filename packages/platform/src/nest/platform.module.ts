import { PlanCache, Signals } from '@belay/runtime';
import { type DynamicModule, Module } from '@nestjs/common';
import { Alerts } from '../health/alerts.ts';
import { HealthController } from './health.controller.ts';
import { Infrastructure } from './infrastructure.ts';
import { JwksController } from './jwks.controller.ts';

/** What every app of a process shares. */
@Module({ controllers: [HealthController, JwksController] })
export class PlatformModule {
  static with(infrastructure: Infrastructure): DynamicModule {
    const { stores, queue, bus, logger } = infrastructure;
    const providers = [
      { provide: Infrastructure, useValue: infrastructure },
      { provide: Alerts, useValue: new Alerts(stores, logger) },
      { provide: PlanCache, useValue: new PlanCache(stores.plans) },
      { provide: Signals, useValue: new Signals(stores.journal, queue, bus, logger) },
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
