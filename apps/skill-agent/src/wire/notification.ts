import { A2A_CONTENT_TYPE, StreamResponse } from '@a2a-js/sdk';
import { OLD_VERSION } from '../exchange.ts';
import type { Task } from '../tasks/task-view.ts';
import { writeTask } from './write-task.ts';

/** A notification is the whole task, so that one is enough for a receiver that has missed others. */
export async function writeNotification(task: Task, version: string): Promise<{ body: string; contentType: string }> {
  const event: StreamResponse = { payload: { $case: 'task', value: writeTask(task) } };
  if (version !== OLD_VERSION)
    return { body: JSON.stringify(StreamResponse.toJSON(event)), contentType: A2A_CONTENT_TYPE };
  const { V03PushNotificationSerializer } = await import('@a2a-js/sdk/compat/v0_3/server');
  return new V03PushNotificationSerializer().serialize(event);
}
