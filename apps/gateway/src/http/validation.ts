import { parseJsonBody } from '@belay/platform';
import { wordIssue } from '@belay/runtime';
import { BelayError, didYouMean, isJsonObject } from '@belay/workflow-model';
import {
  type ArgumentMetadata,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  type PipeTransform,
} from '@nestjs/common';
import { ROUTE_ARGS_METADATA, RouteParamtypes } from '@nestjs/common/internal';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

const spelledFlag = z.stringbool();
export const flag = z
  .preprocess((given) => spelledFlag.safeParse(given).data ?? given, z.boolean('must be true or false'))
  .optional();

export const waitSeconds = z.coerce.number().min(0).max(3600);

/** Text that a query may compare with a column, which cannot hold NUL or a lone surrogate. */
export const columnText = z
  .string()
  .refine((text) => !text.includes('\0') && text.isWellFormed(), 'must not hold NUL or a lone surrogate');

export const trustQuery = z.object({
  trusted: flag.describe("Counts the workflow as one of the operator's files. Only for the first admin key."),
});

const MOST_ISSUES = 10;

interface Issue {
  readonly message: string;
  readonly path: readonly PropertyKey[];
}

export function invalidRequest(issues: readonly Issue[]): BelayError {
  // A field may break several rules, and the last is the narrowest.
  const byPlace = new Map(issues.slice(0, MOST_ISSUES).map(({ path, message }) => [path.join('.'), message]));
  const problems = [...byPlace].map(([place, message]) => (place === '' ? message : `${place}: ${message}`));
  return new BelayError('invalid_request', `The request is not valid. ${problems.join('; ')}`);
}

/** `subject` names the whole of what is read, for a fault that is in none of its fields. */
export function readRequest<Schema extends z.ZodType>(schema: Schema, given: unknown, subject: string) {
  const parsed = schema.safeParse(given, {
    error: (issue) => (issue.path?.length ? '' : `${subject} `) + wordIssue(issue),
  });
  if (parsed.success) return parsed.data;
  throw invalidRequest(parsed.error.issues);
}

/**
 * Reads a JSON body. Many clients write null for what they leave out, so null in an optional field counts as no field.
 */
export function readBody<Schema extends z.ZodType>(schema: Schema, bytes: unknown) {
  const body = parseJsonBody(bytes) ?? {};
  if (!(schema instanceof z.ZodObject) || !isJsonObject(body)) return readRequest(schema, body, 'The body');
  const fields: z.ZodRawShape = schema.shape;
  const isOptional = (name: string) =>
    Object.hasOwn(fields, name) && z.safeParse(fields[name] ?? z.never(), undefined).success;
  const meant = Object.entries(body).filter(([name, value]) => value !== null || !isOptional(name));
  return readRequest(schema, Object.fromEntries(meant), 'The body');
}

/**
 * Checks each argument of a route against its schema. Nest's own pipe would strip `__proto__` keys. They are the user's
 * data, and are harmless because Belay never merges a request into another object.
 */
export class ValidationPipe implements PipeTransform {
  transform(value: unknown, { type, schema, data }: ArgumentMetadata): unknown {
    if (!(schema instanceof z.ZodType)) return value;
    return type === 'body' ? readBody(schema, value) : readRequest(schema, value, data ?? 'The query');
  }
}

/**
 * Refuses query parameters that the route's query schema does not name. Otherwise a misspelt filter would silently
 * return everything.
 */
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
