import { type Principal, toolsetSchema } from '@belay/runtime';
import { Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { flag } from '../http/validation.ts';
import { AnswersMcpMessage, StreamsMcpMessages, TakesMcpMessage } from '../mcp/transport/described.ts';
import { type McpRequest, McpTransports, mcpQuery, ssePostQuery } from '../mcp/transport/transports.ts';
import { CallItems } from './call-items.ts';
import { ToolsetCalls } from './toolset-calls.ts';
import { ToolsetTools } from './toolset-tools.ts';
import { Toolsets } from './toolsets.ts';

type McpQuery = z.infer<typeof mcpQuery>;

const listQuery = z.object({
  name: z.string().optional().describe('Lists only this toolset.'),
  details: flag.describe('Adds the tools. It waits up to 10 seconds for their servers.'),
});

@Controller('toolsets')
export class ToolsetsController {
  constructor(private readonly toolsets: Toolsets) {}

  @Get()
  @Operation({
    id: 'listToolsets',
    summary: "List the toolsets that the caller may use, or for an admin all of the namespace's",
    scopes: [],
    reply: z.array(toolsetSchema),
  })
  list(@Caller() caller: Principal, @Query({ schema: listQuery }) query: z.infer<typeof listQuery>) {
    return this.toolsets.list(caller, query);
  }
}

/** One toolset as an MCP server. */
@Controller('mcp/toolsets/:name')
export class ToolsetMcpController {
  /** The MCP packages are not loaded until they are needed. */
  #server: Promise<typeof import('./mcp/toolset-server.ts')> | undefined;

  constructor(
    private readonly transports: McpTransports,
    private readonly toolsets: Toolsets,
    private readonly tools: ToolsetTools,
    private readonly calls: ToolsetCalls,
    private readonly items: CallItems,
  ) {}

  @Post()
  @AnswersMcpMessage()
  @Operation({ id: 'postToolsetMcp', summary: 'A toolset over Streamable HTTP: send a message', scopes: ['run'] })
  post(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query({ schema: mcpQuery }) query: McpQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, name, query, reply));
  }

  @Get()
  @StreamsMcpMessages()
  @Operation({ id: 'listenToToolsetMcp', summary: 'A toolset over Streamable HTTP: hear of changes', scopes: ['run'] })
  listen(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query({ schema: mcpQuery }) query: McpQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, name, query, reply));
  }

  @Delete()
  @Operation({
    id: 'leaveToolsetMcp',
    summary: 'A toolset over Streamable HTTP: 405, as at /mcp',
    scopes: ['run'],
    status: 405,
  })
  leave(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query({ schema: mcpQuery }) query: McpQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, name, query, reply));
  }

  @Get('sse')
  @StreamsMcpMessages()
  @Operation({ id: 'openToolsetMcpSse', summary: 'A toolset over HTTP+SSE: open the stream', scopes: ['run'] })
  openSse(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query({ schema: mcpQuery }) query: McpQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.openSse(this.#request(principal, name, query, reply));
  }

  @Post('sse')
  @TakesMcpMessage()
  @Operation({
    id: 'postToolsetMcpSse',
    summary: 'A toolset over HTTP+SSE: send a message',
    scopes: ['run'],
    status: 202,
  })
  postSse(
    @Caller() principal: Principal,
    @Param('name') name: string,
    @Query({ schema: ssePostQuery }) query: z.infer<typeof ssePostQuery>,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.postSse(this.#request(principal, name, query, reply), query.sessionId);
  }

  #request(principal: Principal, name: string, { wait }: McpQuery, reply: FastifyReply): McpRequest {
    const { tools, calls } = this;
    const toolset = this.toolsets.open(principal, name);
    return {
      principal,
      reply,
      wait,
      ownItems: this.items.of(principal),
      watchLists: (workflows) => tools.watcherOf(toolset, workflows),
      factory: async (connection) => {
        this.#server ??= import('./mcp/toolset-server.ts');
        return (await this.#server).toolsetServer(connection, { toolset, tools, calls });
      },
    };
  }
}
