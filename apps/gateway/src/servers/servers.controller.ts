import { BRIEF_WAIT_MS, type Principal, Servers, serverSchema, toolSchema } from '@belay/runtime';
import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';

const listQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(3600)
    .default(BRIEF_WAIT_MS / 1000)
    .describe('Seconds that a server has to answer before it is listed as pending.'),
});

@Controller('mcp/servers')
export class ServersController {
  constructor(private readonly servers: Servers) {}

  @Get()
  @Operation({
    id: 'listServers',
    summary: 'List the MCP servers with their health',
    scopes: ['read'],
    reply: z.array(serverSchema),
  })
  list(@Caller() caller: Principal, @Query({ schema: listQuery }) { wait }: z.infer<typeof listQuery>) {
    return this.servers.list(caller, wait * 1000);
  }

  @Get(':server/tools')
  @Operation({ id: 'listTools', summary: "List a server's tools", scopes: ['read'], reply: z.array(toolSchema) })
  tools(@Caller() caller: Principal, @Param('server') server: string) {
    return this.servers.tools(caller, server);
  }

  @Post(':server/tools')
  @Operation({
    id: 'listToolsByPost',
    summary: "List a server's tools, for clients that ask with POST",
    scopes: ['read'],
    reply: z.array(toolSchema),
  })
  toolsByPost(@Caller() caller: Principal, @Param('server') server: string) {
    return this.servers.tools(caller, server);
  }
}
