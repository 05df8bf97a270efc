import type { PushStore, StoredPushConfig } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { TASK_STATE } from '../sql/task-state.ts';

const SAVE = {
  name: 'save-push-config',
  text: `
    INSERT INTO push_configs (namespace, task_id, id, config) VALUES ($1, $2, $3, $4)
    ON CONFLICT (task_id, id) DO UPDATE SET config = EXCLUDED.config`,
};

// Housekeeping across namespaces. Only the configurations of tasks that are not yet told as ended are looked at.
const BEHIND = {
  name: 'read-push-configs-behind',
  text: `
    SELECT p.namespace, p.task_id AS "taskId", p.id, p.config, p.told
    FROM push_configs p
    CROSS JOIN LATERAL (SELECT * FROM tasks WHERE id = p.task_id LIMIT 1) t
    ${TASK_STATE}
    WHERE NOT p.finished AND s.mark <> p.told AND s.state <> 'submitted'
    LIMIT $1`,
};

const TELL = {
  name: 'tell-push-config',
  text: `
    WITH moved AS (
      UPDATE push_configs SET told = $5, finished = $6
      WHERE namespace = $1 AND task_id = $2 AND id = $3 AND told = $4 AND NOT finished
      RETURNING namespace
    )
    INSERT INTO deliveries (namespace, channel, url, headers, body) SELECT namespace, $7, $8, $9, $10 FROM moved`,
};

export function pushStore(prisma: Client, database: Database): PushStore {
  return {
    async save({ namespace, taskId, id, config }) {
      await database.query(SAVE, [namespace, taskId, id, config]);
    },
    list: ({ namespace, id }) =>
      prisma.pushConfig.findMany({ where: { namespace, taskId: id }, orderBy: { id: 'asc' } }),
    async remove({ namespace, id: taskId }, id, channel) {
      await prisma.$transaction([
        prisma.pushConfig.deleteMany({ where: { namespace, taskId, id } }),
        prisma.delivery.deleteMany({ where: { namespace, channel } }),
      ]);
    },
    behind: (limit) => database.query<StoredPushConfig>(BEHIND, [limit]),
    async tell({ namespace, taskId, id, told }, mark, isFinal, { channel, url, headers, body }) {
      const delivery = [channel, url, JSON.stringify(headers), body];
      await database.query(TELL, [namespace, taskId, id, told, mark, isFinal, ...delivery]);
    },
  };
}
