import { OpenRequests } from '@belay/platform';
import {
  duplicateReceiptSchema,
  Launcher,
  launchedRunSchema,
  type Principal,
  Runs,
  runReceiptSchema,
  runSchema,
  runSummarySchema,
  runWorkflowSchema,
  stepSchema,
  type WaitOptions,
} from '@belay/runtime';
import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { sendEventStream, serverSentEvent } from '../http/event-stream.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { pageByNumber, sendPage } from '../http/paging.ts';
import { trustQuery } from '../http/validation.ts';
import { Retries } from './retries.ts';
import {
  cancelBody,
  chosenWorkflow,
  launchBody,
  launchQuery,
  listQuery,
  readQuery,
  retryBody,
  splitLabel,
} from './run-requests.ts';

@Controller('runs')
export class RunsController {
  constructor(
    private readonly launcher: Launcher,
    private readonly runs: Runs,
    private readonly retries: Retries,
    private readonly open: OpenRequests,
  ) {}

  @Post()
  @Operation({
    id: 'launchRun',
    summary: 'Start a run. With wait, answer as GET does',
    headers: ['Location'],
    also: { status: 200, when: 'With wait: the run as it is then.' },
    scopes: ['run'],
    status: 202,
    reply: z.union([launchedRunSchema, duplicateReceiptSchema]),
    mutates: true,
  })
  async launch(
    @Caller() caller: Principal,
    @Body({ schema: launchBody }) body: z.infer<typeof launchBody>,
    @Query({ schema: launchQuery }) { wait, trusted, steps }: z.infer<typeof launchQuery>,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const request = {
      workflow: chosenWorkflow(body, trusted),
      input: body.input,
      job: body.job,
      labels:
        body.labels && Object.fromEntries(Object.entries(body.labels).map(([name, value]) => [name, String(value)])),
      idempotencyKey,
      steps,
    };
    const run = await this.#waiting(caller, wait, reply, (options) => this.launcher.launch(caller, request, options));
    reply.status(wait > 0 ? 200 : 202).header('location', `/runs/${run.id}`);
    return run;
  }

  @Get()
  @Operation({
    id: 'listRuns',
    summary: 'List runs, newest first',
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(runSummarySchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: listQuery }) query: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const { workflow_id: workflowId, status: statuses, created_after, created_before, label, ...page } = query;
    const [createdAfter, createdBefore] = [created_after, created_before].map((text) =>
      text ? new Date(text) : undefined,
    );
    return sendPage(
      reply,
      await this.runs.list(caller, {
        workflowId,
        statuses,
        createdAfter,
        createdBefore,
        labels: label?.map(splitLabel),
        ...page,
      }),
    );
  }

  @Get(':id')
  @Operation({ id: 'getRun', summary: 'Get a run', scopes: ['read'], reply: runSchema })
  get(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: readQuery }) { wait, steps }: z.infer<typeof readQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return this.#waiting(caller, wait, reply, (options) => this.runs.get(caller, id, { wait: options, steps }));
  }

  @Get(':id/steps')
  @Operation({
    id: 'listRunSteps',
    summary: "List all of a run's steps",
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(stepSchema),
  })
  async steps(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: pageByNumber }) { after, limit }: z.infer<typeof pageByNumber>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.runs.steps(caller, id, after, limit));
  }

  @Get(':id/workflow')
  @Operation({
    id: 'getRunWorkflow',
    summary: 'Get the workflow as it was run',
    scopes: ['read'],
    reply: runWorkflowSchema,
  })
  workflow(@Caller() caller: Principal, @Param('id') id: string) {
    return this.runs.workflow(caller, id);
  }

  @Get(':id/events')
  @Operation({
    id: 'followRun',
    summary: 'Follow a run from its start to its end, as server-sent events',
    scopes: ['read'],
    reply: serverSentEvent,
  })
  @ApiProduces('text/event-stream')
  @ApiHeader({ name: 'Last-Event-ID', required: false, description: 'Resumes after this event.' })
  async events(@Caller() caller: Principal, @Param('id') id: string, @Res() reply: FastifyReply) {
    const signal = this.open.stream(caller, reply.raw);
    const after = reply.request.headers['last-event-id']?.toString();
    await sendEventStream(reply, await this.runs.follow(caller, id, after, signal), signal);
  }

  @Post(':id/cancel')
  @Operation({
    id: 'cancelRun',
    summary: 'Cancel a run, and undo what it has done',
    scopes: ['run'],
    status: 202,
    reply: z.union([runSchema, runReceiptSchema]),
    mutates: true,
  })
  cancel(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: cancelBody }) { compensate }: z.infer<typeof cancelBody>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.runs.cancel(caller, id, idempotencyKey, compensate);
  }

  @Post(':id/retry')
  @Operation({
    id: 'retryRun',
    summary: 'Start a run that goes on from this one, and reuses its results',
    headers: ['Location'],
    scopes: ['run'],
    status: 202,
    reply: z.union([runSchema, runReceiptSchema]),
    mutates: true,
  })
  async retry(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Body({ schema: retryBody }) body: z.infer<typeof retryBody>,
    @Query({ schema: trustQuery }) { trusted }: z.infer<typeof trustQuery>,
    @IdempotencyKey() idempotencyKey: string | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const { from_step: fromStep, revision, source } = body;
    const workflow = source === undefined ? revision : { source, trusted };
    const run = await this.retries.retry(caller, id, { fromStep, workflow, idempotencyKey });
    reply.header('location', `/runs/${run.id}`);
    return run;
  }

  #waiting<Reply>(
    caller: Principal,
    seconds: number,
    reply: FastifyReply,
    ask: (options?: WaitOptions) => Promise<Reply>,
  ) {
    return seconds > 0 ? this.open.wait(caller, reply.raw, (signal) => ask({ ms: seconds * 1000, signal })) : ask();
  }
}
