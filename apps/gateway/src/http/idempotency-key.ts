import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/** The request's `Idempotency-Key`, if it has one. The use case does the rest. */
export const IdempotencyKey = createParamDecorator((_: unknown, context: ExecutionContext) =>
  context.switchToHttp().getRequest<FastifyRequest>().headers['idempotency-key']?.toString(),
);
