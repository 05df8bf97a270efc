import type { ItemStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { cutPage } from '../sql/cut-page.ts';
import { listItemIds } from '../sql/list-items.ts';
import { readItem } from '../sql/read-payloads.ts';

// Rows are read by id alone. Given the namespace too, Postgres may read all of one that its statistics do not know yet.
export function itemStore(prisma: Client, database: Database): ItemStore {
  const read: ItemStore['read'] = (namespace, id) => readItem(database, namespace, id);
  return {
    read,
    async list(namespace, { runId, status, after, limit }) {
      // The last item of a page may since have been answered, so the next starts from its place, not from its row.
      const last = after === undefined ? undefined : await read(namespace, after);
      if (last === null) return { items: [], next: null };
      const found = await listItemIds(database, namespace, { runId, status, limit: limit + 1 }, last);
      const { items, next } = await cutPage(database, 'workItems', namespace, found, limit);
      const rows = await prisma.workItem.findMany({
        where: { id: { in: items } },
        orderBy: [{ createdAt: 'asc' }, { runId: 'asc' }, { number: 'asc' }],
      });
      return { items: rows.filter((item) => status === undefined || item.status === status), next };
    },
  };
}
