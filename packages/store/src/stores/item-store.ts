import type { ItemStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { cutPage } from '../sql/cut-page.ts';
import { readItem } from '../sql/read-payloads.ts';

export function itemStore(prisma: Client, database: Database): ItemStore {
  const read: ItemStore['read'] = (namespace, id) => readItem(database, namespace, id);
  return {
    read,
    async list(namespace, { runId, status, after, limit }) {
      // The last item of a page may since have been answered, so the next starts from its place, not from its row.
      const last = after === undefined ? undefined : await read(namespace, after);
      if (last === null) return { items: [], next: null };
      const later = last && [
        { createdAt: { gt: last.createdAt } },
        { createdAt: last.createdAt, runId: { gt: last.runId } },
        { createdAt: last.createdAt, runId: last.runId, number: { gt: last.number } },
      ];
      const orderBy = [{ createdAt: 'asc' as const }, { runId: 'asc' as const }, { number: 'asc' as const }];
      const found = await prisma.workItem.findMany({
        select: { id: true },
        where: {
          namespace,
          status,
          AND: [{ OR: later }, { OR: runId === undefined ? undefined : [{ runId }, { ancestors: { has: runId } }] }],
        },
        orderBy,
        take: limit + 1,
      });
      const { items, next } = await cutPage(database, 'workItems', namespace, found, limit);
      return {
        items: await prisma.workItem.findMany({ where: { namespace, status, id: { in: items } }, orderBy }),
        next,
      };
    },
  };
}
