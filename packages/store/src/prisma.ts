import { PrismaPg } from '@prisma/adapter-pg';
import type { Connections, OnConnect } from './connections.ts';
import { Prisma, PrismaClient } from './generated/client.ts';
import { isOutageReport, isProgrammingError } from './outages.ts';

/** Prisma's codes for a query that the database understood and refused. Any other fault is the connection's. */
const REFUSED_QUERY = /^P20(0\d|1[1-9]|2[0-35-9])$/;

/** What Postgres itself said, if the error came from there. */
function reportIn(error: unknown) {
  const adapterError = error instanceof Prisma.PrismaClientKnownRequestError ? error.meta?.driverAdapterError : error;
  const cause = adapterError instanceof Error ? adapterError.cause : undefined;
  const isReport = typeof cause === 'object' && cause !== null && 'originalCode' in cause;
  return isReport ? { ...cause, code: cause.originalCode } : undefined;
}

function isRefusal(error: unknown): boolean {
  if (error instanceof Prisma.PrismaClientValidationError || isProgrammingError(error)) return true;
  const report = reportIn(error);
  if (report) return !isOutageReport(report);
  return error instanceof Prisma.PrismaClientKnownRequestError && REFUSED_QUERY.test(error.code);
}

/**
 * Opens the Prisma client for ordinary queries. As with the hand-written statements, an outage becomes a
 * `database_unavailable` error.
 */
export function openPrisma(connections: Connections, check: OnConnect) {
  // Prisma puts the name between double quotes as it is.
  const schema = connections.schema?.replaceAll('"', '""');
  const adapter = new PrismaPg(connections.pool('prisma', check), { schema });
  return new PrismaClient({ adapter }).$extends({
    query: {
      $allOperations: ({ args, query }) =>
        query(args).catch((error: unknown) => {
          throw isRefusal(error) ? error : connections.failed(error, reportIn(error)?.code);
        }),
    },
  });
}

export type Client = ReturnType<typeof openPrisma>;
