import { ITEM_STATUSES, jsonValue, type Principal, WorkItems } from '@belay/runtime';
import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/key.guard.ts';
import { pageLimit, sendPage } from '../http/paging.ts';

const listQuery = z.object({
  run_id: z.uuid().optional(),
  status: z.enum([...ITEM_STATUSES, 'all']).default('open'),
  limit: pageLimit,
  after: z.uuid().optional(),
});

const completeBody = z.strictObject({
  output: jsonValue.refine((value) => value !== undefined, 'Give the answer as "output".'),
});

@Controller('work-items')
export class WorkItemsController {
  constructor(private readonly items: WorkItems) {}

  @Get()
  async list(
    @Caller() caller: Principal,
    @Query({ schema: listQuery }) { run_id: runId, status, ...page }: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(
      reply,
      await this.items.list(caller, { runId, status: status === 'all' ? undefined : status, ...page }),
    );
  }

  @Get(':id')
  get(@Caller() caller: Principal, @Param('id') id: string) {
    return this.items.get(caller, id);
  }

  @Post(':id/complete')
  @HttpCode(200)
  complete(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: completeBody }) body: z.infer<typeof completeBody>,
  ) {
    return this.items.complete(caller, id, body.output);
  }
}
