import { type Principal, requireScope, WorkflowChecker } from '@belay/runtime';
import { Body, Controller, HttpCode, Post, Query } from '@nestjs/common';
import type { z } from 'zod';
import { Caller } from '../http/key.guard.ts';
import { launchQuery } from '../runs/run-requests.ts';

@Controller('workflows')
export class WorkflowsController {
  constructor(private readonly checker: WorkflowChecker) {}

  @Post('validate')
  @HttpCode(200)
  async validate(
    @Caller() caller: Principal,
    @Body() source: Uint8Array | undefined,
    @Query({ schema: launchQuery }) { trusted }: z.infer<typeof launchQuery>,
  ) {
    requireScope(caller, 'read');
    const { errors, warnings } = await this.checker.check(caller, { source: source ?? '', trusted }, true);
    return { valid: errors.length === 0, errors, warnings };
  }
}
