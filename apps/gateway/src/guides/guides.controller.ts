import type { Principal } from '@belay/runtime';
import { Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { AnswersMcpMessage, StreamsMcpMessages, TakesMcpMessage } from '../mcp/transport/described.ts';
import { type McpRequest, McpTransports, mcpQuery, ssePostQuery } from '../mcp/transport/transports.ts';
import { CallableTools } from './callable-tools.ts';
import { GuideCalls } from './guide-calls.ts';
import { PublishedGuides } from './published-guides.ts';

const strictness = {
  strict: z.stringbool().default(false).describe('Refuses a call that is out of order, rather than warning of it.'),
};
const guideQuery = mcpQuery.extend(strictness);
const guidePostQuery = ssePostQuery.extend(strictness);

type GuideQuery = z.infer<typeof guideQuery>;

/** One guide as an MCP server. Calling its tools needs the run scope too. */
@Controller('mcp/guides/:id')
export class GuidesController {
  constructor(
    private readonly transports: McpTransports,
    private readonly guides: PublishedGuides,
    private readonly tools: CallableTools,
    private readonly calls: GuideCalls,
  ) {}

  @Post()
  @AnswersMcpMessage()
  @Operation({ id: 'postGuideMcp', summary: "A guide's tools over Streamable HTTP: send a message", scopes: ['read'] })
  post(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query({ schema: guideQuery }) query: GuideQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, id, query, reply));
  }

  @Get()
  @StreamsMcpMessages()
  @Operation({
    id: 'listenToGuideMcp',
    summary: "A guide's tools over Streamable HTTP: hear of changes",
    scopes: ['read'],
  })
  listen(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query({ schema: guideQuery }) query: GuideQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, id, query, reply));
  }

  @Delete()
  @Operation({
    id: 'leaveGuideMcp',
    summary: "A guide's tools over Streamable HTTP: 405, as at /mcp",
    scopes: ['read'],
    status: 405,
  })
  leave(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query({ schema: guideQuery }) query: GuideQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.streamable(this.#request(principal, id, query, reply));
  }

  @Get('sse')
  @StreamsMcpMessages()
  @Operation({ id: 'openGuideMcpSse', summary: "A guide's tools over HTTP+SSE: open the stream", scopes: ['read'] })
  openSse(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query({ schema: guideQuery }) query: GuideQuery,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.openSse(this.#request(principal, id, query, reply));
  }

  @Post('sse')
  @TakesMcpMessage()
  @Operation({
    id: 'postGuideMcpSse',
    summary: "A guide's tools over HTTP+SSE: send a message",
    scopes: [],
    status: 202,
  })
  postSse(
    @Caller() principal: Principal,
    @Param('id') id: string,
    @Query({ schema: guidePostQuery }) query: z.infer<typeof guidePostQuery>,
    @Res() reply: FastifyReply,
  ) {
    return this.transports.postSse(this.#request(principal, id, query, reply), query.sessionId);
  }

  #request(principal: Principal, id: string, { wait, strict }: GuideQuery, reply: FastifyReply): McpRequest {
    const endpoint = { guides: this.guides, tools: this.tools, calls: this.calls, id, strict };
    return {
      principal,
      reply,
      wait,
      factory: async (connection) => (await import('./mcp/guide-server.ts')).guideServer(connection, endpoint),
    };
  }
}
