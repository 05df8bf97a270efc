import type { PlanStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { readSource } from '../sql/read-payloads.ts';

const SAVE = {
  name: 'save-plan',
  text: `
    WITH interests AS (
      INSERT INTO event_interests (namespace, interest, workflow_id)
      SELECT $1::text, interest, $5::text FROM unnest($6::text[]) interest ORDER BY interest ON CONFLICT DO NOTHING
    )
    INSERT INTO plans (namespace, hash, plan, source) VALUES ($1, $2, $3, $4)
    ON CONFLICT (namespace, hash) DO UPDATE SET saved_at = now()`,
};

export function planStore(prisma: Client, database: Database): PlanStore {
  return {
    async save(namespace, hash, plan, source, awaits) {
      await database.query(SAVE, [namespace, hash, plan, source, awaits?.workflowId, awaits?.interests]);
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
