import { type Principal, Servers, serverSchema, toolSchema } from '@belay/runtime';
import { Controller, Get, Param, Post } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';

@Controller('mcp/servers')
export class ServersController {
  constructor(private readonly servers: Servers) {}

  @Get()
  @Operation({ summary: 'List the MCP servers with their health', scopes: ['read'], reply: z.array(serverSchema) })
  list(@Caller() caller: Principal) {
    return this.servers.list(caller);
  }

  @Get(':server/tools')
  @Operation({ summary: "List a server's tools", scopes: ['read'], reply: z.array(toolSchema) })
  tools(@Caller() caller: Principal, @Param('server') server: string) {
    return this.servers.tools(caller, server);
  }

  @Post(':server/tools')
  @Operation({
    summary: "List a server's tools, for clients that ask with POST",
    scopes: ['read'],
    reply: z.array(toolSchema),
  })
  toolsByPost(@Caller() caller: Principal, @Param('server') server: string) {
    return this.servers.tools(caller, server);
  }
}
