import type { PlanStore } from '@belay/runtime';
import type { Client } from '../prisma.ts';

export function planQueries(prisma: Client): PlanStore {
  return {
    async save(namespace, hash, plan, source) {
      await prisma.plan.createMany({ data: { namespace, hash, plan, source }, skipDuplicates: true });
    },
    async source(namespace, hash) {
      const row = await prisma.plan.findUnique({
        where: { namespace_hash: { namespace, hash } },
        select: { source: true },
      });
      return row?.source ?? null;
    },
    async read(namespace, hash) {
      const row = await prisma.plan.findUnique({
        where: { namespace_hash: { namespace, hash } },
        select: { plan: true },
      });
      return row?.plan ?? null;
    },
  };
}
