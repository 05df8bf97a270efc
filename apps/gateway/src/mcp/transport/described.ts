// How the OpenAPI document describes the routes of MCP, whose bodies are JSON-RPC rather than Belay's own.
import { applyDecorators } from '@nestjs/common';
import { ApiBody, ApiResponse } from '@nestjs/swagger';

const MESSAGE = {
  type: 'object',
  required: ['jsonrpc'],
  properties: {
    jsonrpc: { type: 'string', enum: ['2.0'] },
    id: { description: 'Text or a number. A notification has none.' },
    method: { type: 'string' },
    params: { type: 'object' },
    result: { type: 'object' },
    error: { type: 'object' },
  },
};
const JSON_RPC = { 'application/json': { schema: MESSAGE } };
const STREAM = { 'text/event-stream': { schema: { $ref: '#/components/schemas/ServerSentEvent' } } };

const Refusals = () =>
  ApiResponse({
    status: '4XX',
    description: 'A JSON-RPC error if the protocol refuses the request, and otherwise a problem (RFC 9457).',
    content: { ...JSON_RPC, 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
  });

export const TakesMcpMessage = () =>
  applyDecorators(
    ApiBody({
      description: 'A JSON-RPC message, or in MCP 2025-03-26 a list of them.',
      schema: {
        anyOf: [MESSAGE, { type: 'array', items: MESSAGE }],
        example: { jsonrpc: '2.0', id: 1, method: 'tools/list' },
      },
    }),
    Refusals(),
  );

export const AnswersMcpMessage = () =>
  applyDecorators(
    TakesMcpMessage(),
    ApiResponse({ status: 200, content: { ...JSON_RPC, ...STREAM } }),
    ApiResponse({ status: 202, description: 'The message needs no answer.' }),
  );

export const StreamsMcpMessages = () => applyDecorators(ApiResponse({ status: 200, content: STREAM }), Refusals());
