import { type Principal, runTestSchema } from '@belay/runtime';
import { Controller, Get, Param } from '@nestjs/common';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { RunTests } from './run-tests.ts';

@Controller('runs')
export class RunTestsController {
  constructor(private readonly tests: RunTests) {}

  @Get(':id/test')
  @Operation({
    id: 'getRunTest',
    summary: 'Get a test case that repeats a run',
    scopes: ['read'],
    reply: runTestSchema,
  })
  get(@Caller() caller: Principal, @Param('id') id: string) {
    return this.tests.write(caller, id);
  }
}
