import { BRIEF_WAIT_MS, type Principal, Servers, serverSchema, toolSchema } from '@belay/runtime';
import { Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { type PageOfWhole, pageOfWhole, sendPart } from '../http/paging.ts';
import { waitSeconds } from '../http/validation.ts';

const listQuery = pageOfWhole.extend({
  wait: waitSeconds
    .default(BRIEF_WAIT_MS / 1000)
    .describe('Seconds that a server has to answer before it is listed as pending.'),
  name: z.string().optional().describe('Only the server of this name is asked and listed.'),
});

@Controller('mcp/servers')
export class ServersController {
  constructor(private readonly servers: Servers) {}

  @Get()
  @Operation({
    id: 'listServers',
    summary: 'List the MCP servers and HTTP services with their health',
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(serverSchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: listQuery }) { wait, name, ...page }: z.infer<typeof listQuery>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPart(reply, await this.servers.list(caller, wait * 1000, name), page);
  }

  @Get(':server/tools')
  @Operation({
    id: 'listTools',
    summary: "List a server's tools",
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(toolSchema),
  })
  async tools(
    @Caller() caller: Principal,
    @Param('server') server: string,
    @Query({ schema: pageOfWhole }) page: PageOfWhole,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPart(reply, await this.servers.tools(caller, server), page);
  }

  @Post(':server/tools')
  @Operation({
    id: 'listToolsByPost',
    summary: "List a server's tools, for clients that ask with POST",
    headers: ['Link'],
    scopes: ['read'],
    reply: z.array(toolSchema),
  })
  toolsByPost(
    @Caller() caller: Principal,
    @Param('server') server: string,
    @Query({ schema: pageOfWhole }) page: PageOfWhole,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return this.tools(caller, server, page, reply);
  }
}
