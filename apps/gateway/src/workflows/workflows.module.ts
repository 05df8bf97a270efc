import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { GuidesModule } from '../guides/guides.module.ts';
import { FolderPublisher } from './folder-publisher.ts';
import { FolderTriggers } from './folder-triggers.ts';
import { GenerationController } from './generation.controller.ts';
import { Generation } from './generation.ts';
import { SamplesController } from './samples.controller.ts';
import { WorkflowsController } from './workflows.controller.ts';

@Module({
  imports: [ServingModule, GuidesModule],
  controllers: [SamplesController, WorkflowsController, GenerationController],
  providers: [FolderPublisher, FolderTriggers, Generation],
})
export class WorkflowsModule {}
