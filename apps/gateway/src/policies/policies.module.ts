import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { PoliciesController } from './policies.controller.ts';
import { PolicyChecks } from './policy-checks.ts';

@Module({ imports: [ServingModule], controllers: [PoliciesController], providers: [PolicyChecks] })
export class PoliciesModule {}
