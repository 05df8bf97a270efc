import { duplicateReceiptSchema, launchedRunSchema, type Principal } from '@belay/runtime';
import { Body, Controller, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { chosenWorkflow, LAUNCH_DOCS, workflowChoice } from '../runs/run-requests.ts';
import { Chats } from './chats.ts';

const chatBody = z
  .strictObject({
    ...workflowChoice,
    model: z.string().min(1).max(200).optional().describe('Default: models.default.'),
    strict: z.boolean().optional().describe('Refuses a tool call that is out of order, rather than warn.'),
  })
  .meta({ description: LAUNCH_DOCS.description, example: { workflow: { name: 'Helper', overview: 'Be brief.' } } });

@Controller('chats')
export class ChatsController {
  constructor(private readonly chats: Chats) {}

  @Post()
  @Operation({
    id: 'startChat',
    summary: 'Start a chat with a guide. It is a run that takes each message as the answer to a work item',
    headers: ['Location'],
    scopes: ['run'],
    status: 202,
    reply: z.union([launchedRunSchema, duplicateReceiptSchema]),
    mutates: true,
  })
  async start(
    @Caller() caller: Principal,
    @Body({ schema: chatBody }) { model, strict, ...choice }: z.infer<typeof chatBody>,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const workflow = chosenWorkflow(choice, undefined);
    const run = await this.chats.start(caller, { workflow, model, strict, idempotencyKey });
    reply.header('location', `/runs/${run.id}`);
    return run;
  }
}
