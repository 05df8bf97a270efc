import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { HooksController } from './hooks.controller.ts';
import { Webhooks } from './webhooks.ts';

@Module({ imports: [ServingModule], controllers: [HooksController], providers: [Webhooks] })
export class HooksModule {}
