import { checkDefaultModel } from '@belay/connectors';
import type { App } from '@belay/platform';
import { Module } from '@nestjs/common';
import { WorkerService } from './worker.service.ts';

@Module({ providers: [WorkerService] })
class WorkerModule {}

export const worker: App = { module: WorkerModule, check: ({ models }) => checkDefaultModel(models) };
