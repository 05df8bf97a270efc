import { BelayError, didYouMean } from '@belay/workflow-model';
import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import { ROUTE_ARGS_METADATA, RouteParamtypes } from '@nestjs/common/internal';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

/** A misspelt filter must not pass for no filter. A route's query schema names its parameters; with none, it has none. */
@Injectable()
export class KnownQueryGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { query, routeOptions } = context.switchToHttp().getRequest<FastifyRequest>();
    const given = Object.keys(query ?? {});
    if (given.length === 0 || routeOptions.config.isPublic) return true;
    const known = parametersOf(context);
    const stray = given.find((name) => !known.includes(name));
    if (stray === undefined) return true;
    const hint = didYouMean(stray, known) ?? `It takes ${known.join(', ') || 'none'}.`;
    throw new BelayError('invalid_request', `This route has no query parameter ${JSON.stringify(stray)}. ${hint}`);
  }
}

function parametersOf(context: ExecutionContext): string[] {
  const declared: Record<string, { schema?: unknown }> =
    Reflect.getMetadata(ROUTE_ARGS_METADATA, context.getClass(), context.getHandler().name) ?? {};
  return Object.entries(declared).flatMap(([place, { schema }]) =>
    place.startsWith(`${RouteParamtypes.QUERY}:`) && schema instanceof z.ZodObject ? Object.keys(schema.shape) : [],
  );
}
