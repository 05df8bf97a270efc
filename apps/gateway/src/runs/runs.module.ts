import { provide, ServingModule } from '@belay/platform';
import {
  Idempotency,
  PlanCache,
  Registry,
  Retries,
  RunStore,
  Runs,
  Signals,
  Telemetry,
  WorkflowChecker,
} from '@belay/runtime';
import { Module } from '@nestjs/common';
import { QuarantineController } from './quarantine.controller.ts';
import { Quarantine } from './quarantine.ts';
import { RunTestsController } from './run-tests.controller.ts';
import { RunTests } from './run-tests.ts';
import { RunsController } from './runs.controller.ts';

const retries = provide(
  Retries,
  {
    store: RunStore,
    plans: PlanCache,
    checker: WorkflowChecker,
    registry: Registry,
    idempotency: Idempotency,
    signals: Signals,
    runs: Runs,
    telemetry: Telemetry,
  },
  (needs) => new Retries(needs),
);

@Module({
  imports: [ServingModule],
  controllers: [RunsController, QuarantineController, RunTestsController],
  providers: [retries, Quarantine, RunTests],
})
export class RunsModule {}
