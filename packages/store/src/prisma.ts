import { PrismaPg } from '@prisma/adapter-pg';
import { type OnConnect, openPool, unavailable } from './database.ts';
import { Prisma, PrismaClient } from './generated/client.ts';

/** Prisma's codes for a query that the database understood and refused. Any other fault is the connection's. */
const REFUSED_QUERY = /^P20(0\d|1[1-9]|2[0-35-9])$/;

/** Bad data, a broken constraint, a bad statement or a value past a limit: trying again would not help. */
const REFUSED_SQLSTATE = /^(22|23|42|54)/;

function isRefusal(error: unknown): boolean {
  if (error instanceof Prisma.PrismaClientValidationError || error instanceof RangeError) return true;
  const isKnown = error instanceof Prisma.PrismaClientKnownRequestError;
  const adapterError = isKnown ? error.meta?.driverAdapterError : error;
  const cause = adapterError instanceof Error ? adapterError.cause : undefined;
  if (typeof cause === 'object' && cause !== null && 'originalCode' in cause)
    return REFUSED_SQLSTATE.test(String(cause.originalCode));
  return isKnown && REFUSED_QUERY.test(error.code);
}

/** The client for ordinary queries, whose faults are told apart as the hand-written statements' are. */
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
