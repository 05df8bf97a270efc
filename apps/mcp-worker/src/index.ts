import { checkDefaultModel } from '@belay/connectors';
import type { App } from '@belay/platform';
import { Module } from '@nestjs/common';
import { guardWorkspace } from './guard-workspace.ts';
import { WorkerService } from './worker.service.ts';

@Module({ providers: [WorkerService] })
class WorkerModule {}

/** For a command that only lists tools or cancels a run, and so needs no model. */
export const lookupWorker: App = { module: WorkerModule, check: guardWorkspace };

export const worker: App = {
  module: WorkerModule,
  async check(settings) {
    checkDefaultModel(settings.models);
    await guardWorkspace(settings);
  },
};
