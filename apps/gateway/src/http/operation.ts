import type { ScopeName } from '@belay/runtime';
import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiBearerAuth, ApiBody, ApiConsumes, ApiHeader, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';
import { problemSchema } from './problem.ts';

interface OperationFacts {
  readonly summary: string;
  /** Any one is enough. The use case enforces it. */
  readonly scopes: readonly ScopeName[];
  readonly status?: number;
  readonly reply?: z.ZodType;
  /** It changes something, and so honours `Idempotency-Key`. */
  readonly mutates?: true;
  /** Its body is a workflow document rather than a JSON request. */
  readonly takesDocument?: true;
}

/** Sets a route's status, and describes it in the OpenAPI document. */
export function Operation({ summary, scopes, status = 200, reply, mutates, takesDocument }: OperationFacts) {
  const description = scopes.length > 0 ? `Needs the ${scopes.join(' or ')} scope.` : 'Any key will do.';
  const idempotencyKey = {
    name: 'Idempotency-Key',
    required: false,
    description: 'The same key gives the first reply again.',
  };
  const document = { description: 'The workflow document.', schema: { type: 'object' } };
  return applyDecorators(
    HttpCode(status),
    ApiBearerAuth(),
    ApiOperation({ summary, description }),
    ApiResponse({ status, description: summary, standardSchema: reply }),
    ApiResponse({ status: 'default', description: 'A problem (RFC 9457).', standardSchema: problemSchema }),
    ...(mutates ? [ApiHeader(idempotencyKey)] : []),
    ...(takesDocument ? [ApiConsumes('application/json', 'application/yaml'), ApiBody(document)] : []),
  );
}
