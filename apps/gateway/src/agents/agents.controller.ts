import { agentListingSchema, type Principal, ServedAgents } from '@belay/runtime';
import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { pageOfWhole, sendPart } from '../http/paging.ts';
import { flag } from '../http/validation.ts';

const listQuery = pageOfWhole.extend({
  details: flag.describe('Adds `roles`. An admin is then also shown the agents for which it lacks a role.'),
});

@Controller('agents')
export class AgentsController {
  constructor(private readonly agents: ServedAgents) {}

  @Get()
  @Operation({
    id: 'listAgents',
    summary: 'List the A2A agents that the caller may use: exposed agents, and workflows',
    headers: ['Link'],
    scopes: ['read', 'run'],
    reply: z.array(agentListingSchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: listQuery }) query: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPart(reply, await this.agents.list(caller, query.details), query);
  }
}
