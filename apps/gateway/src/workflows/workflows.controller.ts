import {
  diagnosticSchema,
  type Precondition,
  type Principal,
  type Publication,
  publishedSchema,
  Registry,
  revisionSchema,
  WorkflowChecker,
  workflowSchema,
  workflowSummarySchema,
} from '@belay/runtime';
import { BelayError, renderGuideMarkdown } from '@belay/workflow-model';
import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { PublishedGuides } from '../guides/published-guides.ts';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { pageByName, pageByNumber, sendPage } from '../http/paging.ts';
import { flag, trustQuery } from '../http/validation.ts';

type Document = Uint8Array | undefined;
type Trust = z.infer<typeof trustQuery>;

const validation = z.object({
  valid: z.boolean(),
  errors: z.array(diagnosticSchema),
  warnings: z.array(diagnosticSchema),
  advice: z.array(diagnosticSchema).optional().describe('The calls that would need a person after a crash, if any.'),
});
const validationQuery = trustQuery.extend({ strict: flag.describe('Checks as `belay validate --strict` does.') });
const revisionNumber = z.coerce.number().int().min(1).max(1e9);
const IfMatch = () =>
  ApiHeader({ name: 'If-Match', required: false, description: 'The revision that the change is meant for.' });
const saves = { scopes: ['write'], reply: publishedSchema, mutates: true, takesDocument: true } as const;

@Controller('workflows')
export class WorkflowsController {
  constructor(
    private readonly registry: Registry,
    private readonly guides: PublishedGuides,
    private readonly checker: WorkflowChecker,
  ) {}

  @Post()
  @Operation({
    id: 'createWorkflow',
    summary: 'Register a new workflow',
    headers: ['ETag', 'Location'],
    status: 201,
    ...saves,
  })
  async create(
    @Caller() caller: Principal,
    @Body() source: Document,
    @Query({ schema: trustQuery }) { trusted }: Trust,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const options = { precondition: 'new', idempotencyKey } as const;
    return sendPublication(
      reply,
      await this.registry.publish(caller, { source: source ?? '', trusted }, undefined, options),
    );
  }

  @Put(':id')
  @Operation({
    id: 'putWorkflow',
    summary: 'Add a revision, or register the workflow under this id',
    headers: ['ETag', 'Location'],
    also: { status: 201, when: 'No workflow had this id.' },
    ...saves,
  })
  @IfMatch()
  async update(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body() source: Document,
    @Query({ schema: trustQuery }) { trusted }: Trust,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const options = { precondition: preconditionOf(reply), idempotencyKey };
    return sendPublication(reply, await this.registry.publish(caller, { source: source ?? '', trusted }, id, options));
  }

  @Post('validate')
  @Operation({
    id: 'validateWorkflow',
    summary: 'Check a workflow against the live tools',
    scopes: ['read', 'write'],
    reply: validation,
    takesDocument: true,
  })
  validate(
    @Caller() caller: Principal,
    @Body() source: Document,
    @Query({ schema: validationQuery }) { trusted, strict }: z.infer<typeof validationQuery>,
  ) {
    return this.checker.validate(caller, { source: source ?? '', trusted }, strict);
  }

  @Get()
  @Operation({
    id: 'listWorkflows',
    summary: 'List workflows, by id',
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(workflowSummarySchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: pageByName }) page: z.infer<typeof pageByName>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.registry.list(caller, page));
  }

  @Get(':id')
  @Operation({
    id: 'getWorkflow',
    summary: 'Get a workflow at its current revision',
    headers: ['ETag'],
    scopes: ['read'],
    reply: workflowSchema,
  })
  async get(@Caller() caller: Principal, @Param('id') id: string, @Res({ passthrough: true }) reply: FastifyReply) {
    const workflow = await this.registry.get(caller, id);
    reply.header('etag', `"${workflow.revision}"`);
    return workflow;
  }

  @Get(':id/markdown')
  @Operation({ id: 'getGuideMarkdown', summary: 'Get a guide as Markdown', scopes: ['read'], reply: z.string() })
  @ApiProduces('text/markdown')
  async markdown(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const markdown = renderGuideMarkdown((await this.guides.open(caller, id)).guide);
    reply.type('text/markdown; charset=utf-8').header('x-content-type-options', 'nosniff');
    return markdown;
  }

  @Get(':id/revisions')
  @Operation({
    id: 'listRevisions',
    summary: "List a workflow's revisions, oldest first",
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(revisionSchema),
  })
  async revisions(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: pageByNumber }) { after, limit }: z.infer<typeof pageByNumber>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.registry.revisions(caller, id, after, limit));
  }

  @Get(':id/revisions/:revision')
  @Operation({
    id: 'getRevision',
    summary: 'Get a workflow as it was at a revision',
    scopes: ['read'],
    reply: workflowSchema,
  })
  revision(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Param('revision', { schema: revisionNumber }) revision: number,
  ) {
    return this.registry.get(caller, id, revision);
  }

  @Delete(':id')
  @Operation({
    id: 'deleteWorkflow',
    summary: 'Delete a workflow. Its runs go on',
    scopes: ['write'],
    status: 204,
    mutates: true,
  })
  @IfMatch()
  async remove(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    await this.registry.remove(caller, id, { precondition: preconditionOf(reply), idempotencyKey });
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
