import type { WorkflowStore } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export function workflowQueries(prisma: Client): Pick<WorkflowStore, 'remove' | 'list' | 'revisions'> {
  return {
    async remove({ namespace, id }, revision) {
      const { count } = await prisma.workflow.updateMany({
        where: { namespace, id, revision, deleted: false },
        data: { deleted: true },
      });
      return count > 0;
    },
    list: (namespace, { after, limit }) =>
      prisma.workflow.findMany({
        where: { namespace, deleted: false, id: { gt: after } },
        orderBy: { id: 'asc' },
        take: limit,
      }),
    revisions: ({ namespace, id: workflowId }, after, limit) =>
      prisma.workflowRevision.findMany({
        where: { namespace, workflowId, revision: { gt: after } },
        orderBy: { revision: 'asc' },
        take: limit,
      }),
  };
}
