import { PrismaPg } from '@prisma/adapter-pg';
import { type OnConnect, openPool } from './database.ts';
import { Prisma, PrismaClient } from './generated/client.ts';
import { isOutageReport, isProgrammingError, unavailable } from './outages.ts';

/** Prisma's codes for a query that the database understood and refused. Any other fault is the connection's. */
const REFUSED_QUERY = /^P20(0\d|1[1-9]|2[0-35-9])$/;

function isRefusal(error: unknown): boolean {
  if (error instanceof Prisma.PrismaClientValidationError || isProgrammingError(error)) return true;
  const isKnown = error instanceof Prisma.PrismaClientKnownRequestError;
  const adapterError = isKnown ? error.meta?.driverAdapterError : error;
  const cause = adapterError instanceof Error ? adapterError.cause : undefined;
  if (typeof cause === 'object' && cause !== null && 'originalCode' in cause)
    return !isOutageReport({ ...cause, code: cause.originalCode });
  return isKnown && REFUSED_QUERY.test(error.code);
}

/**
 * Opens the Prisma client for ordinary queries. As with the hand-written statements, an outage becomes a
 * `database_unavailable` error.
 */
export function openPrisma(url: string, check: OnConnect) {
  const adapter = new PrismaPg(openPool(url, 6, check), { disposeExternalPool: true });
  return new PrismaClient({ adapter }).$extends({
    query: {
      $allOperations: ({ args, query }) =>
        query(args).catch((error: unknown) => {
          throw isRefusal(error) ? error : unavailable(error);
        }),
    },
  });
}

export type Client = ReturnType<typeof openPrisma>;
