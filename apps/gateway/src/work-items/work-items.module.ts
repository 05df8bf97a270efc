import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { Handoffs } from './handoffs.ts';
import { WorkItemsController } from './work-items.controller.ts';
@Module({ imports: [ServingModule], controllers: [WorkItemsController], providers: [Handoffs] })
export class WorkItemsModule {}
