import { Authenticator, bearerOf } from '@belay/auth';
import { IS_PUBLIC } from '@belay/platform';
import type { Principal } from '@belay/runtime';
import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';

const principals = new WeakMap<FastifyRequest, Principal>();

/** The holder of the request's key. */
export const Caller = createParamDecorator((_: unknown, context: ExecutionContext) =>
  principals.get(context.switchToHttp().getRequest<FastifyRequest>()),
);

/** Only tells who is calling. What they may do is for the use cases to say. */
@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly reflector: Reflector,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.getAllAndOverride<boolean>(IS_PUBLIC, [context.getHandler(), context.getClass()])) return true;
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    principals.set(request, await this.authenticator.authenticate(bearerOf(request.headers.authorization)));
    return true;
  }
}
