import type { Principal } from '@belay/runtime';
import { Controller, Delete, Get, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import type { ServerFactory } from './transport/connection.ts';
import { AnswersMcpMessage, StreamsMcpMessages, TakesMcpMessage } from './transport/described.ts';
import { McpTransports, mcpQuery, ssePostQuery } from './transport/transports.ts';

type McpQuery = z.infer<typeof mcpQuery>;

const factory: ServerFactory = async (connection) => (await import('./cases/case-server.ts')).caseServer(connection);

/** Any key may connect. Each tool needs the scope of the use case behind it. */
@Controller('mcp')
export class McpController {
  constructor(private readonly transports: McpTransports) {}

  @Post()
  @AnswersMcpMessage()
  @Operation({ id: 'postMcp', summary: 'MCP over Streamable HTTP: send a message', scopes: [] })
  post(@Caller() principal: Principal, @Query({ schema: mcpQuery }) { wait }: McpQuery, @Res() reply: FastifyReply) {
    return this.transports.streamable({ principal, reply, wait, factory });
  }

  @Get()
  @StreamsMcpMessages()
  @Operation({ id: 'listenToMcp', summary: 'MCP over Streamable HTTP: hear of changes to the lists', scopes: [] })
  listen(@Caller() principal: Principal, @Query({ schema: mcpQuery }) { wait }: McpQuery, @Res() reply: FastifyReply) {
    return this.transports.streamable({ principal, reply, wait, factory });
  }

  @Delete()
  @Operation({
    id: 'leaveMcp',
    summary: 'MCP over Streamable HTTP: 405, since a session keeps nothing to end',
    scopes: [],
    status: 405,
  })
  leave(@Caller() principal: Principal, @Query({ schema: mcpQuery }) { wait }: McpQuery, @Res() reply: FastifyReply) {
    return this.transports.streamable({ principal, reply, wait, factory });
  }

  @Get('sse')
  @StreamsMcpMessages()
  @Operation({ id: 'openMcpSse', summary: 'MCP over HTTP+SSE: open the stream', scopes: [] })
  openSse(@Caller() principal: Principal, @Query({ schema: mcpQuery }) { wait }: McpQuery, @Res() reply: FastifyReply) {
    return this.transports.openSse({ principal, reply, wait, factory });
  }

  @Post('sse')
  @TakesMcpMessage()
  @Operation({ id: 'postMcpSse', summary: 'MCP over HTTP+SSE: send a message', scopes: [], status: 202 })
  postSse(
    @Caller() principal: Principal,
    @Query({ schema: ssePostQuery }) { wait, sessionId }: z.infer<typeof ssePostQuery>,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.postSse({ principal, reply, wait, factory }, sessionId);
  }
}
