import type { App } from '@belay/platform';
import { Module } from '@nestjs/common';
import { CronService } from './cron.service.ts';
import { DeliveryService } from './delivery.service.ts';
import { HousekeepingService } from './housekeeping.service.ts';
import { SchedulerService } from './scheduler.service.ts';

@Module({ providers: [SchedulerService, CronService, HousekeepingService, DeliveryService] })
class SchedulerModule {}

export const scheduler: App = { module: SchedulerModule };
