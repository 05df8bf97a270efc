import type { App } from '@belay/platform';
import { Module } from '@nestjs/common';
import { ConsentsService } from './consents.service.ts';
import { DeliveryService } from './deliveries/delivery.service.ts';
import { NoticeService } from './deliveries/notice.service.ts';
import { EventsService } from './events.service.ts';
import { MessageService } from './messages/message.service.ts';
import { RetentionService } from './retention.service.ts';
import { ScheduleService } from './schedules/schedule.service.ts';
import { OwnRunSweeper, SweeperService, Sweepers } from './sweeps/sweeper.service.ts';

export { OwnRunSweeper } from './sweeps/sweeper.service.ts';

@Module({
  providers: [
    Sweepers,
    SweeperService,
    ScheduleService,
    EventsService,
    ConsentsService,
    RetentionService,
    NoticeService,
    DeliveryService,
    MessageService,
  ],
})
class SchedulerModule {}

export const scheduler: App = { module: SchedulerModule };

@Module({ providers: [Sweepers, OwnRunSweeper] })
class OwnRunSchedulerModule {}

/** For a command such as `belay run`: it sweeps the command's own runs, and does none of a scheduler's other work. */
export const ownRunScheduler: App = { module: OwnRunSchedulerModule };
