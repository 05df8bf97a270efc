import {
  diagnosticSchema,
  Idempotency,
  type Precondition,
  type Principal,
  type Publication,
  publishedSchema,
  Registry,
  type RepeatableRequest,
  revisionSchema,
  WorkflowChecker,
  workflowSchema,
  workflowSummarySchema,
} from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { pageByName, pageByNumber, sendPage } from '../http/paging.ts';
import { Repeat } from '../http/repeat.ts';
import { trustQuery } from '../runs/run-requests.ts';

type Document = Uint8Array | undefined;
type Trust = z.infer<typeof trustQuery>;

const validation = z.object({
  valid: z.boolean(),
  errors: z.array(diagnosticSchema),
  warnings: z.array(diagnosticSchema),
});
const revisionNumber = z.coerce.number().int().min(1).max(1e9);
const IfMatch = () =>
  ApiHeader({ name: 'If-Match', required: false, description: 'The revision that the change is meant for.' });
const saves = { scopes: ['write'], reply: publishedSchema, mutates: true, takesDocument: true } as const;

@Controller('workflows')
export class WorkflowsController {
  constructor(
    private readonly registry: Registry,
    private readonly checker: WorkflowChecker,
    private readonly idempotency: Idempotency,
  ) {}

  @Post()
  @Operation({ summary: 'Register a new workflow', status: 201, ...saves })
  async create(
    @Caller() caller: Principal,
    @Body() source: Document,
    @Query({ schema: trustQuery }) { trusted }: Trust,
    @Repeat() repeat: RepeatableRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const publish = () => this.registry.publish(caller, { source: source ?? '', trusted }, undefined, 'new');
    return sendPublication(reply, await this.idempotency.once(caller, repeat, publish));
  }

  @Put(':id')
  @Operation({ summary: 'Add a revision, or register the workflow under this id', ...saves })
  @IfMatch()
  async update(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body() source: Document,
    @Query({ schema: trustQuery }) { trusted }: Trust,
    @Repeat() repeat: RepeatableRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const publish = () => this.registry.publish(caller, { source: source ?? '', trusted }, id, preconditionOf(reply));
    return sendPublication(reply, await this.idempotency.once(caller, repeat, publish));
  }

  @Post('validate')
  @Operation({
    summary: 'Check a workflow against the live tools',
    scopes: ['read', 'write'],
    reply: validation,
    takesDocument: true,
  })
  validate(@Caller() caller: Principal, @Body() source: Document, @Query({ schema: trustQuery }) { trusted }: Trust) {
    return this.checker.validate(caller, { source: source ?? '', trusted });
  }

  @Get()
  @Operation({ summary: 'List workflows, by id', scopes: ['read'], reply: z.array(workflowSummarySchema) })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: pageByName }) page: z.infer<typeof pageByName>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.registry.list(caller, page));
  }

  @Get(':id')
  @Operation({ summary: 'Get a workflow at its current revision', scopes: ['read'], reply: workflowSchema })
  async get(@Caller() caller: Principal, @Param('id') id: string, @Res({ passthrough: true }) reply: FastifyReply) {
    const workflow = await this.registry.get(caller, id);
    reply.header('etag', `"${workflow.revision}"`);
    return workflow;
  }

  @Get(':id/revisions')
  @Operation({ summary: "List a workflow's revisions, oldest first", scopes: ['read'], reply: z.array(revisionSchema) })
  async revisions(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: pageByNumber }) { after, limit }: z.infer<typeof pageByNumber>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.registry.revisions(caller, id, after, limit));
  }

  @Get(':id/revisions/:revision')
  @Operation({ summary: 'Get a workflow as it was at a revision', scopes: ['read'], reply: workflowSchema })
  revision(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Param('revision', { schema: revisionNumber }) revision: number,
  ) {
    return this.registry.get(caller, id, revision);
  }

  @Delete(':id')
  @Operation({ summary: 'Delete a workflow. Its runs go on', scopes: ['write'], status: 204, mutates: true })
  @IfMatch()
  async remove(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Repeat() repeat: RepeatableRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    await this.idempotency.once(caller, repeat, () => this.registry.remove(caller, id, preconditionOf(reply)));
  }
}

function sendPublication(reply: FastifyReply, { workflow, outcome }: Publication) {
  reply.status(outcome === 'created' ? 201 : 200).header('etag', `"${workflow.revision}"`);
  if (outcome === 'created') reply.header('location', `/workflows/${encodeURIComponent(workflow.id)}`);
  return workflow;
}

function preconditionOf({ request }: FastifyReply): Precondition {
  const header = request.headers['if-match']?.trim();
  if (header === undefined || header === '*') return header && 'exists';
  return header.split(',').map((tag) => {
    const revision = /^(?:W\/)?"?(\d+)"?$/.exec(tag.trim())?.[1];
    if (revision === undefined) throw new BelayError('bad_request', 'If-Match must be a revision, such as "3".');
    return Number(revision);
  });
}
