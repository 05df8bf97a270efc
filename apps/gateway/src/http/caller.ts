import { type Authenticator, bearerOf } from '@belay/auth';
import type { Principal } from '@belay/runtime';
import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const principals = new WeakMap<FastifyRequest, Principal>();

/** The holder of the request's key. */
export const Caller = createParamDecorator((_: unknown, context: ExecutionContext) =>
  principals.get(context.switchToHttp().getRequest<FastifyRequest>()),
);

/**
 * Tells who is calling before any body is read, which a Nest guard could not. What they may do is for the use cases
 * to say.
 */
export function requireKeys(server: FastifyInstance, authenticator: Authenticator): void {
  server.addHook('onRequest', async (request) => {
    const { config, url } = request.routeOptions;
    if (config.isPublic || /^\/docs(\/|$)/.test(url ?? '') || (request.is404 && request.method === 'GET')) return;
    principals.set(request, await authenticator.authenticate(bearerOf(request.headers.authorization)));
  });
}
