import type { PlanStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { readSource } from '../sql/read-payloads.ts';

const SAVE = {
  name: 'save-plan',
  text: `
    INSERT INTO plans (namespace, hash, plan, source) VALUES ($1, $2, $3, $4)
    ON CONFLICT (namespace, hash) DO UPDATE SET saved_at = now()`,
};

export function planStore(prisma: Client, database: Database): PlanStore {
  return {
    async save(namespace, hash, plan, source) {
      await database.query(SAVE, [namespace, hash, plan, source]);
    },
    source: (namespace, hash) => readSource(database, namespace, hash),
    async read(namespace, hash) {
      const row = await prisma.plan.findUnique({
        where: { namespace_hash: { namespace, hash } },
        select: { plan: true },
      });
      return row?.plan ?? null;
    },
  };
}
