import { Executions, executionSchema, type Principal, type RepeatableRequest } from '@belay/runtime';
import { Body, Controller, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { OpenRequests } from '../http/open-requests.ts';
import { Operation } from '../http/operation.ts';
import { Repeat } from '../http/repeat.ts';
import { chosenWorkflow, trustQuery } from '../runs/run-requests.ts';
import { executeBody } from './execute-request.ts';

@Controller('workflows')
export class ExecutionsController {
  constructor(
    private readonly executions: Executions,
    private readonly open: OpenRequests,
  ) {}

  @Post('execute')
  @Operation({
    summary: 'Run a workflow, and answer once it has ended or is waiting',
    scopes: ['run'],
    reply: executionSchema,
    mutates: true,
  })
  execute(
    @Caller() caller: Principal,
    @Body({ schema: executeBody }) body: z.infer<typeof executeBody>,
    @Query({ schema: trustQuery }) { trusted }: z.infer<typeof trustQuery>,
    @Repeat() repeat: RepeatableRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const request = { workflow: chosenWorkflow(body, trusted), input: body.params, repeat };
    return this.executions.execute(caller, request, this.open.signalFor(reply));
  }
}
