import { batched, type WorkflowKey, type WorkflowStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { addRevision } from '../sql/add-revision.ts';
import { cutPage } from '../sql/cut-page.ts';
import { readWorkflowHeads } from '../sql/read-workflow-heads.ts';
import { removeWorkflow } from '../sql/remove-workflow.ts';

export function workflowStore(prisma: Client, database: Database): WorkflowStore {
  return {
    // Strangers' webhook requests thus take one connection, however many there are.
    head: batched((workflows: WorkflowKey[]) => readWorkflowHeads(database, workflows), 1000),
    addRevision: (revision) => addRevision(database, revision),
    remove: (workflow, revision, operationId) => removeWorkflow(database, workflow, revision, operationId),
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
      const [rows, latestFirst] = await Promise.all([
        prisma.workflow.findMany({ where: { ...where, id: { in: items } }, orderBy }),
        prisma.schedule.findMany({ where: { namespace, workflowId: { in: items } }, orderBy: { nextFireAt: 'desc' } }),
      ]);
      const soonest = new Map(latestFirst.map(({ workflowId, nextFireAt }) => [workflowId, nextFireAt]));
      return { items: rows.map((row) => ({ ...row, nextFireAt: soonest.get(row.id) ?? null })), next };
    },
    revisions: ({ namespace, id: workflowId }, after, limit) =>
      prisma.workflowRevision.findMany({
        where: { namespace, workflowId, revision: { gt: after } },
        orderBy: { revision: 'asc' },
        take: limit,
      }),
  };
}
