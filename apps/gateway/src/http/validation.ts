import { parseJsonBody } from '@belay/platform';
import { BelayError, didYouMean } from '@belay/workflow-model';
import {
  type ArgumentMetadata,
  type CanActivate,
  type ExecutionContext,
  Injectable,
  StandardSchemaValidationPipe,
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
export const columnText = z.string().regex(/^[^\0\p{Cs}]*$/u, 'must not hold NUL');

export const trustQuery = z.object({
  trusted: flag.describe("Counts the workflow as one of the operator's files. Only for the first admin key."),
});

const MOST_ISSUES = 10;

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

export function invalidRequest(issues: readonly Issue[]): BelayError {
  const problems = issues.slice(0, MOST_ISSUES).map(({ path = [], message }) => {
    const place = path.map((part) => String(typeof part === 'object' ? part.key : part)).join('.');
    return place === '' ? message : `${place}: ${message}`;
  });
  return new BelayError('invalid_request', `The request is not valid. ${problems.join('; ')}`);
}

export class ValidationPipe extends StandardSchemaValidationPipe {
  constructor() {
    super({ exceptionFactory: invalidRequest });
  }

  override transform<Value>(value: Value, metadata: ArgumentMetadata): Promise<Value> {
    const given = metadata.type === 'body' && metadata.schema ? parseJsonBody(value) : value;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the base class claims to return what it is given.
    return super.transform(given as Value, metadata);
  }

  /**
   * Keep `__proto__` keys, which Nest would strip. They are the user's data, and are harmless because Belay never
   * merges a request into another object.
   */
  protected override stripProtoKeys(): void {}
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
