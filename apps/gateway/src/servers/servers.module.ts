import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { ServersController } from './servers.controller.ts';
@Module({ imports: [ServingModule], controllers: [ServersController] })
export class ServersModule {}
