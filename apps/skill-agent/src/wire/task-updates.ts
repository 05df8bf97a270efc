import { type StreamResponse, TaskState } from '@a2a-js/sdk';
import type { AgentArtifact } from '@belay/runtime';
import { jsonEquals } from '@belay/workflow-model';
import type { Task } from '../tasks/task-view.ts';
import { writeArtifact, writeMessage, writeStatus } from './write-task.ts';

/** Turns each later view of a task into the events of one stream, leaving out what that stream has sent already. */
export class TaskUpdates {
  readonly #artifacts = new Map<string, AgentArtifact>();
  readonly #messages = new Set<string>();
  #status = '';

  /** `sent` is the task that the stream began with. */
  constructor(sent?: Task) {
    if (sent) Array.from(this.after(sent));
  }

  *after(task: Task): Generator<StreamResponse> {
    const about = { taskId: task.id, contextId: task.contextId, metadata: undefined };
    const status = writeStatus(task);
    for (const note of task.notes) {
      if (this.#messages.has(note.id)) continue;
      this.#messages.add(note.id);
      const working = { ...status, state: TaskState.TASK_STATE_WORKING, message: writeMessage(task, note) };
      yield { payload: { $case: 'statusUpdate', value: { ...about, status: working } } };
    }
    for (const whole of task.artifacts) {
      const before = this.#artifacts.get(whole.id)?.parts ?? [];
      this.#artifacts.set(whole.id, whole);
      const append = before.length > 0 && jsonEquals(before, whole.parts.slice(0, before.length));
      const parts = append ? whole.parts.slice(before.length) : whole.parts;
      const chunk = { artifact: writeArtifact({ ...whole, parts }), append, lastChunk: task.hasAllChunks };
      if (parts.length > 0) yield { payload: { $case: 'artifactUpdate', value: { ...about, ...chunk } } };
    }
    const shown = JSON.stringify([task.state, task.itemId, task.statusMessage]);
    if (shown === this.#status) return;
    this.#status = shown;
    if (task.statusMessage) this.#messages.add(task.statusMessage.id);
    yield { payload: { $case: 'statusUpdate', value: { ...about, status } } };
  }
}
