import type { Logger } from '../ports/logger.ts';
import type { Stores } from '../ports/stores.ts';
import type { StoredPushConfig } from '../ports/task-store.ts';
import { type Repetition, repeat } from '../repeat.ts';
import { channelOf, type PushConfig } from './push-configs.ts';
import { isFinal, type Task, viewTask } from './task-view.ts';

const LOOK_MS = 1000;
const BATCH = 100;

export type WriteNotification = (task: Task, version: string) => Promise<{ body: string; contentType: string }>;

/**
 * Queues a delivery for each push configuration whose task has changed. It compares states in the database, so runs
 * pay nothing for it, and a change made while no replica was up is still told.
 */
export function notifyOfChanges(stores: Stores, write: WriteNotification, logger: Logger): Repetition {
  async function tell(stored: StoredPushConfig): Promise<void> {
    const { namespace, taskId, id } = stored;
    const head = await stores.tasks.head({ namespace, id: taskId });
    if (!head || head.mark === stored.told) return;
    const { url, token, authentication, version }: PushConfig = JSON.parse(stored.config);
    const { body, contentType } = await write(await viewTask(stores, head, { historyLength: 0 }), version);
    const headers = {
      'content-type': contentType,
      ...(token && { 'x-a2a-notification-token': token }),
      ...(authentication?.credentials && { authorization: `${authentication.scheme} ${authentication.credentials}` }),
    };
    const delivery = { namespace, channel: channelOf(taskId, id), url, headers, body };
    await stores.push.tell(stored, head.mark, isFinal(head.state), delivery);
  }

  return repeat('Queueing push notifications', LOOK_MS, logger, async () => {
    const behind = await stores.push.behind(BATCH);
    const faults: unknown[] = [];
    for (const stored of behind) await tell(stored).catch((error) => faults.push(error));
    if (faults.length > 0) throw faults[0];
    return behind.length === BATCH;
  });
}
