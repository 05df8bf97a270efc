import type { Page, RunFilter, RunKey, StoredRun } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { cutPage } from '../sql/cut-page.ts';

export async function listRuns(
  prisma: Client,
  database: Database,
  namespace: string,
  filter: RunFilter,
): Promise<Page<StoredRun>> {
  const { workflowId, statuses, createdAfter, createdBefore, after, limit } = filter;
  const last =
    after === undefined
      ? undefined
      : await prisma.run.findUnique({ where: { id: after, namespace }, select: { createdAt: true } });
  if (last === null) return { items: [], next: null };
  const orderBy = [{ createdAt: 'desc' as const }, { id: 'desc' as const }];
  const found = await prisma.run.findMany({
    select: { id: true },
    where: {
      namespace,
      workflowId,
      status: statuses && { in: [...statuses] },
      createdAt: { gte: createdAfter, lt: createdBefore, lte: last?.createdAt },
      OR: last && [{ createdAt: { lt: last.createdAt } }, { id: { lt: after } }],
    },
    orderBy,
    take: limit + 1,
  });
  const { items, next } = await cutPage(database, 'runs', namespace, found, limit);
  const where = { namespace, id: { in: items }, status: statuses && { in: [...statuses] } };
  return { items: await prisma.run.findMany({ where, orderBy, omit: { inheritance: true } }), next };
}

export async function readInheritance(prisma: Client, { runId: id, namespace }: RunKey): Promise<string | null> {
  const run = await prisma.run.findUnique({ where: { id, namespace }, select: { inheritance: true } });
  return run?.inheritance ?? null;
}
