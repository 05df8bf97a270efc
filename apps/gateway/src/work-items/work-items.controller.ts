import { ITEM_STATUSES, itemReceiptSchema, jsonValue, type Principal, WorkItems, workItemSchema } from '@belay/runtime';
import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { pageById, sendPage } from '../http/paging.ts';
import { Handoffs } from './handoffs.ts';

const listQuery = pageById.extend({
  run_id: z.uuid().optional(),
  status: z.enum([...ITEM_STATUSES, 'all']).default('open'),
});

const completeBody = z.strictObject({
  output: jsonValue.refine((value) => value !== undefined, 'Give the answer as "output".'),
});

const handoffBody = z
  .strictObject({
    to: z.string().min(1).describe('One of a2a_agents in belay.yaml.'),
    skill: z.string().min(1).optional().describe('Without one, another Belay opens a work item of its own.'),
  })
  .meta({ example: { to: 'billing' } });

@Controller('work-items')
export class WorkItemsController {
  constructor(
    private readonly items: WorkItems,
    private readonly handoffs: Handoffs,
  ) {}

  @Get()
  @Operation({
    id: 'listWorkItems',
    summary: 'List work items, oldest first',
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(workItemSchema),
  })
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
  @Operation({ id: 'getWorkItem', summary: 'Get a work item', scopes: ['read'], reply: workItemSchema })
  get(@Caller() caller: Principal, @Param('id') id: string) {
    return this.items.get(caller, id);
  }

  @Post(':id/complete')
  @Operation({
    id: 'completeWorkItem',
    summary: 'Answer a work item: an input with the run scope, any other with approve',
    scopes: ['run', 'approve'],
    reply: z.union([workItemSchema, itemReceiptSchema]),
    mutates: true,
  })
  complete(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: completeBody }) body: z.infer<typeof completeBody>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.items.complete(caller, id, body.output, idempotencyKey);
  }

  @Post(':id/handoff')
  @Operation({
    id: 'handOffWorkItem',
    summary: 'Hand a work item to an A2A agent, whose answer completes it. It needs the right to answer the item',
    scopes: ['run', 'approve'],
    status: 202,
    reply: z.union([workItemSchema, itemReceiptSchema]),
    mutates: true,
  })
  handOff(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: handoffBody }) body: z.infer<typeof handoffBody>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.handoffs.handOff(caller, id, body, idempotencyKey);
  }
}
