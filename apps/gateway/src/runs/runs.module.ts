import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { QuarantineController } from './quarantine.controller.ts';
import { Quarantine } from './quarantine.ts';
import { Retries } from './retries.ts';
import { RunTestsController } from './run-tests.controller.ts';
import { RunTests } from './run-tests.ts';
import { RunsController } from './runs.controller.ts';

@Module({
  imports: [ServingModule],
  controllers: [RunsController, QuarantineController, RunTestsController],
  providers: [Retries, Quarantine, RunTests],
})
export class RunsModule {}
