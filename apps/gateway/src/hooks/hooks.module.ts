import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { EventsModule } from '../events/events.module.ts';
import { HooksController } from './hooks.controller.ts';
import { Webhooks } from './webhooks.ts';

@Module({ imports: [ServingModule, EventsModule], controllers: [HooksController], providers: [Webhooks] })
export class HooksModule {}
