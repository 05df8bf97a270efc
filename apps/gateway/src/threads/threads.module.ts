import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { ThreadsController } from './threads.controller.ts';

@Module({ imports: [ServingModule], controllers: [ThreadsController] })
export class ThreadsModule {}
