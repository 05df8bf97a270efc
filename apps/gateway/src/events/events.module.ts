import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { EventsController } from './events.controller.ts';
import { Events } from './events.ts';

@Module({ imports: [ServingModule], controllers: [EventsController], providers: [Events], exports: [Events] })
export class EventsModule {}
