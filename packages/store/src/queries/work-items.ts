import type { ItemStore } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export function itemQueries(prisma: Client): ItemStore {
  const read: ItemStore['read'] = (namespace, id) => prisma.workItem.findUnique({ where: { id, namespace } });
  return {
    read,
    async list(namespace, { runId, status, after, limit }) {
      // The last item of a page may since have been answered, so the next starts from its place, not from its row.
      const last = after === undefined ? undefined : await read(namespace, after);
      if (last === null) return [];
      const later = last && [
        { createdAt: { gt: last.createdAt } },
        { createdAt: last.createdAt, runId: { gt: last.runId } },
        { createdAt: last.createdAt, runId: last.runId, number: { gt: last.number } },
      ];
      return prisma.workItem.findMany({
        where: {
          namespace,
          status,
          AND: [{ OR: later }, { OR: runId === undefined ? undefined : [{ runId }, { ancestors: { has: runId } }] }],
        },
        orderBy: [{ createdAt: 'asc' }, { runId: 'asc' }, { number: 'asc' }],
        take: limit,
      });
    },
  };
}
