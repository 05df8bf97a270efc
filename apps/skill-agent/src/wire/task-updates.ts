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
  #isWorking = false;

  /** `sent` is the task that the stream began with. */
  constructor(sent?: Task) {
    if (sent) Array.from(this.after(sent));
  }

  *after(task: Task): Generator<StreamResponse> {
    const about = { taskId: task.id, contextId: task.contextId, metadata: undefined };
    const status = writeStatus(task);
    const { statusMessage: said } = task;
    const isStale = task.state === 'working' && this.#isWorking && (!said || this.#messages.has(JSON.stringify(said)));
    this.#isWorking = task.state === 'working';
    for (const note of task.notes) {
      if (this.#messages.has(JSON.stringify(note))) continue;
      this.#messages.add(JSON.stringify(note));
      const working = { ...status, state: TaskState.TASK_STATE_WORKING, message: writeMessage(task, note) };
      yield { payload: { $case: 'statusUpdate', value: { ...about, status: working } } };
    }
    for (const whole of task.artifacts) {
      const before = this.#artifacts.get(whole.id)?.parts ?? [];
      // A poll at one worker may save an older view than a stream at another has.
      if (!task.hasAllChunks && jsonEquals(whole.parts, before.slice(0, whole.parts.length))) continue;
      this.#artifacts.set(whole.id, whole);
      const sent = jsonEquals(before, whole.parts.slice(0, before.length)) ? before.length : 0;
      const starts = [...new Set([sent, ...(whole.cuts ?? [])])].filter((at) => at >= sent && at < whole.parts.length);
      for (const [index, start] of starts.entries()) {
        const artifact = writeArtifact({ ...whole, parts: whole.parts.slice(start, starts[index + 1]) });
        const lastChunk = index === starts.length - 1 && (task.hasAllChunks || whole.isWhole === true);
        yield { payload: { $case: 'artifactUpdate', value: { ...about, artifact, append: start > 0, lastChunk } } };
      }
    }
    const shown = JSON.stringify([task.state, task.itemId, task.statusMessage]);
    if (shown === this.#status || isStale) return;
    this.#status = shown;
    if (said) this.#messages.add(JSON.stringify(said));
    yield { payload: { $case: 'statusUpdate', value: { ...about, status } } };
  }
}
