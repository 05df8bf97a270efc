import {
  type Artifact,
  type Message,
  type Part,
  Role,
  TaskState,
  type TaskStatus,
  type Task as WireTask,
} from '@a2a-js/sdk';
import type { AgentArtifact, AgentPart } from '@belay/runtime';
import type { TaskHead } from '@belay/store';
import type { TaskMessage } from '../tasks/task-message.ts';
import type { Task } from '../tasks/task-view.ts';

export const STATES = new Map<TaskHead['state'], TaskState>([
  ['submitted', TaskState.TASK_STATE_SUBMITTED],
  ['working', TaskState.TASK_STATE_WORKING],
  ['input-required', TaskState.TASK_STATE_INPUT_REQUIRED],
  ['completed', TaskState.TASK_STATE_COMPLETED],
  ['failed', TaskState.TASK_STATE_FAILED],
  ['canceled', TaskState.TASK_STATE_CANCELED],
]);

export const REMOTE_STATES = new Map<Task['remoteState'], TaskState>([
  ['rejected', TaskState.TASK_STATE_REJECTED],
  ['canceled', TaskState.TASK_STATE_CANCELED],
  ['auth-required', TaskState.TASK_STATE_AUTH_REQUIRED],
]);

export function writeTask(task: Task): WireTask {
  return {
    id: task.id,
    contextId: task.contextId,
    status: writeStatus(task),
    artifacts: task.artifacts.map(writeArtifact),
    history: task.history.map((message) => writeMessage(task, message)),
    metadata: { ...task.metadata, runId: task.runId, skill: task.skill },
  };
}

/** The message of a remote agent that made no task. It names none, so that a client's next message starts another. */
export function writeDirectReply(task: Task): Message | undefined {
  return task.isMessage && task.statusMessage ? { ...writeMessage(task, task.statusMessage), taskId: '' } : undefined;
}

export function writeStatus(task: Task): TaskStatus {
  return {
    state: REMOTE_STATES.get(task.remoteState) ?? STATES.get(task.state) ?? TaskState.TASK_STATE_UNSPECIFIED,
    message: task.statusMessage ? writeMessage(task, task.statusMessage) : undefined,
    timestamp: task.changedAt.toISOString(),
  };
}

export function writeArtifact({ id, name, description, parts, metadata, extensions = [] }: AgentArtifact): Artifact {
  return { artifactId: id, name, description, parts: parts.map(writePart), metadata, extensions: [...extensions] };
}

export function writeMessage({ id: taskId, contextId }: Task, message: TaskMessage): Message {
  const { id, role, parts, metadata, extensions = [], referenceTaskIds = [] } = message;
  return {
    messageId: id,
    taskId,
    contextId,
    role: role === 'user' ? Role.ROLE_USER : Role.ROLE_AGENT,
    parts: parts.map(writePart),
    metadata,
    extensions: [...extensions],
    referenceTaskIds: [...referenceTaskIds],
  };
}

function writePart(part: AgentPart): Part {
  const { metadata, filename = '', mediaType = '' } = part;
  return { content: contentOf(part), metadata, filename, mediaType };
}

function contentOf(part: AgentPart): Part['content'] {
  if ('text' in part) return { $case: 'text', value: part.text };
  if ('data' in part) return { $case: 'data', value: part.data };
  return 'raw' in part ? { $case: 'raw', value: Buffer.from(part.raw, 'base64') } : { $case: 'url', value: part.url };
}
