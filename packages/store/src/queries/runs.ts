import type { RunFilter, StoredRun } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export async function listRuns(prisma: Client, namespace: string, filter: RunFilter): Promise<StoredRun[]> {
  const { workflowId, statuses, createdAfter, createdBefore, after, limit } = filter;
  const last =
    after === undefined
      ? undefined
      : await prisma.run.findUnique({ where: { id: after, namespace }, select: { createdAt: true } });
  if (last === null) return [];
  return prisma.run.findMany({
    where: {
      namespace,
      workflowId,
      status: statuses && { in: [...statuses] },
      createdAt: { gte: createdAfter, lt: createdBefore, lte: last?.createdAt },
      OR: last && [{ createdAt: { lt: last.createdAt } }, { id: { lt: after } }],
    },
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    take: limit,
  });
}
