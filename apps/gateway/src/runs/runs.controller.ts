import { Launcher, type Principal, Runs } from '@belay/runtime';
import { Body, Controller, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { sendEventStream } from '../http/event-stream.ts';
import { Caller } from '../http/key.guard.ts';
import { OpenRequests } from '../http/open-requests.ts';
import { launchBody, launchQuery, submissionOf, waitQuery } from './run-requests.ts';

@Controller('runs')
export class RunsController {
  constructor(
    private readonly launcher: Launcher,
    private readonly runs: Runs,
    private readonly open: OpenRequests,
  ) {}

  @Post()
  async launch(
    @Caller() caller: Principal,
    @Body({ schema: launchBody }) body: z.infer<typeof launchBody>,
    @Query({ schema: launchQuery }) { wait, trusted }: z.infer<typeof launchQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    const request = { workflow: submissionOf(body, trusted), input: body.input };
    const run = await this.launcher.launch(caller, request, this.#patience(wait, reply));
    reply.status(wait > 0 ? 200 : 202).header('location', `/runs/${run.id}`);
    return run;
  }

  @Get(':id')
  get(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Query({ schema: waitQuery }) { wait }: z.infer<typeof waitQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return this.runs.get(caller, id, this.#patience(wait, reply));
  }

  @Get(':id/events')
  async events(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ) {
    const signal = this.open.signalFor(reply);
    await sendEventStream(reply, await this.runs.follow(caller, id, lastEventId, signal), signal);
  }

  @Post(':id/cancel')
  @HttpCode(202)
  cancel(@Caller() caller: Principal, @Param('id') id: string) {
    return this.runs.cancel(caller, id);
  }

  #patience(seconds: number, reply: FastifyReply) {
    return seconds > 0 ? { ms: seconds * 1000, signal: this.open.signalFor(reply) } : undefined;
  }
}
