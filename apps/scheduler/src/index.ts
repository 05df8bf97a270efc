import type { App } from '@belay/platform';
import { Module } from '@nestjs/common';
import { SchedulerService } from './scheduler.service.ts';

@Module({ providers: [SchedulerService] })
class SchedulerModule {}

export const scheduler: App = { module: SchedulerModule };
