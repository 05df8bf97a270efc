import { type Authenticator, bearerOf } from '@belay/auth';
import { requireScope, type ScopeName } from '@belay/runtime';
import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyInstance, FastifyRequest } from 'fastify';

/** A parameter decorator that gives the request's authenticated principal. */
export const Caller = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

/**
 * Authenticates each request before its body is read. It is a Fastify hook because Nest's guards run only after that.
 */
export function requireKeys(server: FastifyInstance, authenticator: Authenticator): void {
  server.addHook('onRequest', async (request) => {
    const { config, url } = request.routeOptions;
    if (config.isPublic || /^\/docs(\/|$)/.test(url ?? '') || (request.is404 && request.method === 'GET')) return;
    request.caller = await authenticator.authenticate(bearerOf(request.headers.authorization));
  });
}

/** The scopes of which a route's caller needs one. With an empty list, any key will do. `@Operation` sets them. */
export const Scopes = Reflector.createDecorator<readonly ScopeName[]>();

/**
 * Enforces the scopes that a route declares, which are also those in the OpenAPI document. A route with neither
 * `@Operation` nor `@Public()` fails every request. Use cases check scopes too, since MCP and A2A call them without
 * going through a route.
 */
@Injectable()
export class ScopeGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (request.routeOptions.config.isPublic) return true;
    const scopes: readonly ScopeName[] | undefined = this.reflector.get(Scopes, context.getHandler());
    const principal = request.caller;
    if (!scopes || !principal) throw new Error(`The route ${request.routeOptions.url} needs @Operation or @Public.`);
    if (scopes.length > 0) requireScope(principal, ...scopes);
    return true;
  }
}
