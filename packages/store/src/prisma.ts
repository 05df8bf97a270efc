import { PrismaPg } from '@prisma/adapter-pg';
import { openPool, unavailable } from './database.ts';
import { Prisma, PrismaClient } from './generated/client.ts';

/** Prisma's codes for a query that the database understood and refused. Any other fault is the connection's. */
const REFUSED_QUERY = /^P20(0\d|1[1-9]|2[0-35-9])$/;

/** The client for ordinary queries, whose faults are told apart as the hand-written statements' are. */
export function openPrisma(url: string) {
  const adapter = new PrismaPg(openPool(url, 6), { disposeExternalPool: true });
  return new PrismaClient({ adapter }).$extends({
    query: {
      $allOperations: ({ args, query }) =>
        query(args).catch((error: unknown) => {
          const refused = error instanceof Prisma.PrismaClientKnownRequestError && REFUSED_QUERY.test(error.code);
          throw refused || error instanceof Prisma.PrismaClientValidationError ? error : unavailable(error);
        }),
    },
  });
}

export type Client = ReturnType<typeof openPrisma>;
