import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { ExecutionSocket } from './execution-socket.ts';
import { ExecutionsController } from './executions.controller.ts';
import { Executions } from './executions.ts';

@Module({ imports: [ServingModule], controllers: [ExecutionsController], providers: [Executions, ExecutionSocket] })
export class ExecutionsModule {}
