import { batched, type TaskKey, type TaskStore } from '@belay/runtime';
import type { Database } from '../database.ts';
import type { Client } from '../prisma.ts';
import { listTasks, readTasks } from '../sql/read-tasks.ts';
import { startTask } from '../sql/start-task.ts';

// Prisma would fill in the time from this process's clock, and messages are ordered by the database's.
const ADD_MESSAGE = {
  name: 'add-task-message',
  text: `
    INSERT INTO task_messages (namespace, key, task_id, item_id, message) VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT DO NOTHING RETURNING 1`,
};

export function taskStore(prisma: Client, database: Database): TaskStore {
  return {
    start: (start) => startTask(database, start),
    head: batched((tasks: TaskKey[]) => readTasks(database, tasks), 1000),
    list: (namespace, filter) => listTasks(database, namespace, filter),
    outcome: (namespace, id) =>
      prisma.run.findUnique({ where: { id, namespace }, select: { output: true, error: true } }),
    message: (namespace, key) => prisma.taskMessage.findUnique({ where: { namespace_key: { namespace, key } } }),
    addMessage: async (namespace, { key, taskId, itemId, message }) =>
      (await database.query(ADD_MESSAGE, [namespace, key, taskId, itemId, message])).length > 0,
    async removeMessage(namespace, key) {
      await prisma.taskMessage.deleteMany({ where: { namespace, key } });
    },
    async messages({ namespace, id: taskId }, most) {
      const where = { namespace, taskId };
      const rows = await prisma.taskMessage.findMany({ where, orderBy: { createdAt: 'desc' }, take: most });
      const ids = rows.flatMap(({ itemId }) => itemId ?? []);
      const items = ids.length > 0 ? await prisma.workItem.findMany({ where: { namespace, id: { in: ids } } }) : [];
      return rows
        .toReversed()
        .map(({ message, itemId }) => ({ message, item: items.find(({ id }) => id === itemId) ?? null }));
    },
  };
}
