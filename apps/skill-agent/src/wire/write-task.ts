import {
  type Artifact,
  type Message,
  type Part,
  Role,
  TaskState,
  type TaskStatus,
  type Task as WireTask,
} from '@a2a-js/sdk';
import type { TaskHead } from '@belay/store';
import type { TaskMessage, TaskPart } from '../tasks/task-message.ts';
import type { Task } from '../tasks/task-view.ts';

export const STATES = new Map<TaskHead['state'], TaskState>([
  ['submitted', TaskState.TASK_STATE_SUBMITTED],
  ['working', TaskState.TASK_STATE_WORKING],
  ['input-required', TaskState.TASK_STATE_INPUT_REQUIRED],
  ['completed', TaskState.TASK_STATE_COMPLETED],
  ['failed', TaskState.TASK_STATE_FAILED],
  ['canceled', TaskState.TASK_STATE_CANCELED],
]);

export function writeTask(task: Task): WireTask {
  return {
    id: task.id,
    contextId: task.contextId,
    status: writeStatus(task),
    artifacts: writeArtifacts(task),
    history: task.history.map((message) => writeMessage(task, message)),
    metadata: { runId: task.runId, skill: task.skill },
  };
}

export function writeStatus(task: Task): TaskStatus {
  return {
    state: STATES.get(task.state) ?? TaskState.TASK_STATE_UNSPECIFIED,
    message: task.statusMessage ? writeMessage(task, task.statusMessage) : undefined,
    timestamp: task.changedAt.toISOString(),
  };
}

export function writeArtifacts({ result }: Task): Artifact[] {
  if (result === undefined) return [];
  const parts = [writePart({ data: result })];
  return [{ artifactId: 'result', name: 'result', description: '', parts, metadata: undefined, extensions: [] }];
}

function writeMessage({ id: taskId, contextId }: Task, { id, role, parts, metadata }: TaskMessage): Message {
  return {
    messageId: id,
    taskId,
    contextId,
    role: role === 'user' ? Role.ROLE_USER : Role.ROLE_AGENT,
    parts: parts.map(writePart),
    metadata,
    extensions: [],
    referenceTaskIds: [],
  };
}

function writePart(part: TaskPart): Part {
  const content: Part['content'] =
    'text' in part ? { $case: 'text', value: part.text } : { $case: 'data', value: part.data };
  return { content, metadata: part.metadata, filename: '', mediaType: '' };
}
