import type { RepeatableRequest } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

const LONGEST_KEY = 255;

/** The request's `Idempotency-Key`, and what a repeat must match. How long it waits is no part of that. */
export const Repeat = createParamDecorator((_: unknown, context: ExecutionContext): RepeatableRequest => {
  const { headers, method, url, body } = context.switchToHttp().getRequest<FastifyRequest>();
  const key = headers['idempotency-key']?.toString();
  if (key !== undefined && (key === '' || key.length > LONGEST_KEY)) {
    throw new BelayError('bad_request', `Idempotency-Key must be 1 to ${LONGEST_KEY} characters long.`);
  }
  return {
    key,
    content() {
      const address = new URL(url, 'http://belay');
      address.searchParams.delete('wait');
      const text = Buffer.isBuffer(body) ? body.toString('latin1') : '';
      return `${method} ${address.pathname}${address.search} ${headers['if-match'] ?? ''}\n${text}`;
    },
  };
});
