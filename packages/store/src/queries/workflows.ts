import type { WorkflowStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { cutPage } from '../sql/cut-page.ts';

export function workflowQueries(prisma: Client, database: Database): Omit<WorkflowStore, 'heads' | 'addRevision'> {
  return {
    async remove({ namespace, id }, revision, operationId) {
      const { count } = await prisma.workflow.updateMany({
        where: { namespace, id, revision, deleted: false },
        data: { deleted: true, removals: { push: operationId } },
      });
      return count > 0;
    },
    async wasRemovedBy({ namespace, id }, operationId) {
      return (await prisma.workflow.count({ where: { namespace, id, removals: { has: operationId } } })) > 0;
    },
    revisionAddedBy: (namespace, operationId) =>
      prisma.workflowRevision.findFirst({ where: { namespace, operationId } }),
    async list(namespace, { after, limit }) {
      const [where, orderBy] = [{ namespace, deleted: false }, { id: 'asc' }] as const;
      const found = await prisma.workflow.findMany({
        select: { id: true },
        where: { ...where, id: { gt: after } },
        orderBy,
        take: limit + 1,
      });
      const { items, next } = await cutPage(database, 'workflows', namespace, found, limit);
      return { items: await prisma.workflow.findMany({ where: { ...where, id: { in: items } }, orderBy }), next };
    },
    revisions: ({ namespace, id: workflowId }, after, limit) =>
      prisma.workflowRevision.findMany({
        where: { namespace, workflowId, revision: { gt: after } },
        orderBy: { revision: 'asc' },
        take: limit,
      }),
  };
}
