import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AuditController } from './audit.controller.ts';

@Module({ imports: [ServingModule], controllers: [AuditController] })
export class AuditModule {}
