import { OpenRequests } from '@belay/platform';
import { executionSchema, type Principal } from '@belay/runtime';
import { Body, Controller, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { trustQuery } from '../http/validation.ts';
import { Executions, executeBody, launchRequestOf } from './executions.ts';

@Controller('workflows')
export class ExecutionsController {
  constructor(
    private readonly executions: Executions,
    private readonly open: OpenRequests,
  ) {}

  @Post('execute')
  @Operation({
    id: 'executeWorkflow',
    summary: 'Run a workflow, and answer once it has ended or is waiting',
    scopes: ['run'],
    reply: executionSchema,
    mutates: true,
  })
  execute(
    @Caller() caller: Principal,
    @Body({ schema: executeBody }) body: z.infer<typeof executeBody>,
    @Query({ schema: trustQuery }) { trusted }: z.infer<typeof trustQuery>,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const request = { ...launchRequestOf(body, trusted), idempotencyKey };
    return this.open.wait(caller, reply.raw, (signal) => this.executions.execute(caller, request, signal));
  }
}
