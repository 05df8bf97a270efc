import { batched, type WorkflowKey, type WorkflowStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { cutPage } from '../sql/cut-page.ts';
import { readFolderWorkflows, reportFolders, restartTriggers, stopTriggers } from '../sql/follow-folders.ts';
import { addRevision, readWorkflowHeads, removeWorkflow } from '../sql/workflow-heads.ts';

export function workflowStore(prisma: Client, database: Database): WorkflowStore {
  return {
    // Batched, so that a flood of unauthenticated webhook requests does not use up the connections.
    head: batched((workflows: WorkflowKey[]) => readWorkflowHeads(database, workflows), 1000),
    addRevision: (revision) => addRevision(database, revision),
    remove: (...removal) => removeWorkflow(database, ...removal),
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
        prisma.schedule.findMany({
          where: { namespace, workflowId: { in: items }, dueAt: { not: null } },
          orderBy: { nextFireAt: 'desc' },
        }),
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

    async setFilePath(workflow, filePath) {
      await prisma.workflow.updateMany({ where: workflow, data: { filePath } });
    },
    fromFolders: () => readFolderWorkflows(database),
    reportFolders: (report) => reportFolders(database, report),
    async withdrawReport(gatewayId) {
      await prisma.folderReport.deleteMany({ where: { gatewayId } });
    },
    stopTriggers: (workflow) => stopTriggers(database, workflow),
    restartTriggers: (workflow, schedules) => restartTriggers(database, workflow, schedules),

    async findDelivery(namespace, keys) {
      const found = await prisma.webhookDelivery.findMany({ where: { namespace, key: { in: [...keys] } } });
      return found.toSorted((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key))[0]?.runId ?? null;
    },
    async recordDelivery({ namespace, runId }, keys) {
      // Insert in sorted order, so that concurrent copies of a delivery cannot deadlock.
      const data = keys.toSorted().map((key) => ({ key, namespace, runId }));
      await prisma.webhookDelivery.createMany({ data, skipDuplicates: true });
    },
  };
}
