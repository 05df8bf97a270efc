import {
  Idempotency,
  type Principal,
  pageOf,
  RunStore,
  type StoredThread,
  threadSchema,
  threadSummarySchema,
  viewThread,
  viewThreadSummary,
} from '@belay/runtime';
import { BelayError, threadNameFault } from '@belay/workflow-model';
import { Controller, Delete, Get, Param, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { pageByName, pageByNumber, sendPage } from '../http/paging.ts';
import { columnText } from '../http/validation.ts';

const listQuery = pageByName.extend({
  after: z
    .string()
    .regex(/^\d{1,14}_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, 'must come from a Link header')
    .optional(),
  workflow_id: columnText.optional(),
  name: columnText.optional(),
});

@Controller('threads')
export class ThreadsController {
  constructor(
    private readonly runs: RunStore,
    private readonly idempotency: Idempotency,
  ) {}

  @Get()
  @Operation({
    id: 'listThreads',
    summary: 'List threads, the most recently used first',
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(threadSummarySchema),
  })
  async list(
    @Caller() { namespace }: Principal,
    @Query({ schema: listQuery }) { limit, after: cursor, workflow_id: workflowId, name }: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const [at, id] = cursor?.split('_') ?? [];
    const after = id === undefined ? undefined : { updatedAt: new Date(Number(at)), id };
    const rows = await this.runs.threads.list(namespace, { workflowId, name, after, limit: limit + 1 });
    return sendPage(
      reply,
      pageOf(rows, limit, (last) => `${last.updatedAt.getTime()}_${last.id}`),
    ).map((thread) => viewThreadSummary(thread));
  }

  @Get(':id')
  @Operation({
    id: 'getThread',
    summary: 'Read a thread and its messages, oldest first',
    scopes: ['read'],
    reply: threadSchema,
  })
  async get(
    @Caller() { namespace }: Principal,
    @Param('id') id: string,
    @Query({ schema: pageByNumber }) { limit, after }: z.infer<typeof pageByNumber>,
  ) {
    const thread = await this.#find(namespace, id);
    return viewThread(thread, await this.runs.threads.entries(namespace, thread.id, after, limit));
  }

  @Delete(':id')
  @Operation({
    id: 'deleteThread',
    summary: 'Delete a thread that no step is using',
    scopes: ['write'],
    status: 204,
    mutates: true,
  })
  async delete(@Caller() caller: Principal, @Param('id') id: string, @IdempotencyKey() key: string | undefined) {
    await this.idempotency.once(caller, key, {
      request: ['delete thread', id],
      carryOut: (operationId) => this.#delete(caller, id, operationId),
      recover: async (operationId) =>
        (await this.runs.threads.wasDeletedBy(caller.namespace, operationId)) || undefined,
    });
  }

  async #delete(caller: Principal, id: string, operationId: string): Promise<true> {
    const thread = await this.#find(caller.namespace, id);
    if (await this.runs.threads.delete(caller.namespace, thread, caller, operationId)) return true;
    const { heldBy } = await this.#find(caller.namespace, thread.id);
    const user = heldBy === null ? 'A run' : `The run ${heldBy}`;
    throw new BelayError(
      'thread_in_use',
      `${user} is using the thread. Let its step end, or cancel it, and try again.`,
    );
  }

  /** By its id, or by a name that only one thread has. */
  async #find(namespace: string, id: string): Promise<StoredThread> {
    const byId = z.uuid().safeParse(id).success ? await this.runs.threads.get(namespace, id) : null;
    if (byId) return byId;
    const [named, other] = threadNameFault(id) ? [] : await this.runs.threads.list(namespace, { name: id, limit: 2 });
    if (named && !other) return named;
    const hint = other ? ' Several have that name, so list them and give an id.' : '';
    throw new BelayError('not_found', `There is no thread with the id ${JSON.stringify(id)}.${hint}`);
  }
}
