import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AgentsController } from './agents.controller.ts';
@Module({ imports: [ServingModule], controllers: [AgentsController] })
export class AgentsModule {}
