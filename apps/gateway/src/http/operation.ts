import { problemSchema } from '@belay/platform';
import type { ScopeName } from '@belay/runtime';
import { applyDecorators, createParamDecorator, type ExecutionContext, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiConsumes, ApiHeader, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { SAMPLE_WORKFLOW } from '../docs/sample-workflow.ts';
import { Scopes } from './caller.ts';

const header = (description: string) => ({ description, schema: { type: 'string' } });
const HEADERS = {
  Link: header('The next page, as `<address>; rel="next"`. Absent on the last.'),
  ETag: header('The revision, for `If-Match`.'),
  Location: header('The address of what was created.'),
};
const PROBLEM = {
  status: 'default',
  description: 'A problem (RFC 9457).',
  standardSchema: problemSchema,
  headers: { 'Retry-After': header('With 429 and 503: seconds to wait.') },
} as const;

interface OperationFacts {
  /** Generated clients name their methods after it, so it never changes. */
  readonly id: string;
  readonly summary: string;
  /** The caller needs at least one of these. If the list is empty, any valid key will do. */
  readonly scopes: readonly ScopeName[];
  readonly status?: number;
  /** A second status that has the same reply. */
  readonly also?: { readonly status: number; readonly when: string };
  readonly reply?: z.ZodType;
  readonly headers?: readonly (keyof typeof HEADERS)[];
  /** It changes something, and so honours `Idempotency-Key`. */
  readonly mutates?: true;
  /** Its body is a workflow document rather than a JSON request. */
  readonly takesDocument?: true;
}

/** Sets a route's scopes and its status, and describes it in the OpenAPI document. */
export function Operation(facts: OperationFacts) {
  const { id, summary, scopes, status = 200, also, reply, headers = [], mutates, takesDocument } = facts;
  const success = { standardSchema: reply, headers: Object.fromEntries(headers.map((name) => [name, HEADERS[name]])) };
  const description = scopes.length > 0 ? `Needs the ${scopes.join(' or ')} scope.` : 'Any key will do.';
  const idempotencyKey = {
    name: 'Idempotency-Key',
    required: false,
    description: 'The same key gives the first reply again.',
  };
  const document = { description: 'The workflow document.', schema: { type: 'object', example: SAMPLE_WORKFLOW } };
  return applyDecorators(
    Scopes(scopes),
    HttpCode(status),
    ApiBearerAuth(),
    ApiOperation({ operationId: id, summary, description }),
    ApiResponse({ status, description: summary, ...success }),
    ...(also ? [ApiResponse({ status: also.status, description: also.when, ...success })] : []),
    ApiResponse(PROBLEM),
    ...(mutates ? [ApiHeader(idempotencyKey)] : []),
    ...(takesDocument ? [ApiConsumes('application/json', 'application/yaml'), ApiBody(document)] : []),
  );
}

/**
 * A parameter decorator that gives the `Idempotency-Key` header, if any. The controller passes it to the use case,
 * which enforces it.
 */
export const IdempotencyKey = createParamDecorator((_: unknown, context: ExecutionContext) =>
  context.switchToHttp().getRequest<FastifyRequest>().headers['idempotency-key']?.toString(),
);
