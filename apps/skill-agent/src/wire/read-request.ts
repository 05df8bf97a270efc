import {
  type ListTasksRequest,
  type Message,
  type Part,
  Role,
  type SendMessageRequest,
  type TaskPushNotificationConfig,
  TaskState,
} from '@a2a-js/sdk';
import { ContentTypeNotSupportedError, RequestMalformedError } from '@a2a-js/sdk/errors';
import type { AgentPart } from '@belay/runtime';
import type { PushConfig } from '../tasks/push-configs.ts';
import type { Incoming } from '../tasks/task-inbox.ts';
import type { TaskQuery } from '../tasks/tasks.ts';
import { REMOTE_STATES, STATES } from './write-task.ts';

const LARGEST_PAGE = 100;

/** The SDK's 0.3 translation passes values on unchecked, whatever its types say. */
export function readText(name: string, value: unknown): string {
  if (typeof (value ?? '') !== 'string') throw new RequestMalformedError(`${name} must be text.`);
  return typeof value === 'string' ? value : '';
}

export function readId(name: string, value: unknown): string {
  const id = readText(name, value);
  if (id === '') throw new RequestMalformedError(`${name} is missing.`);
  return id;
}

export function readHistoryLength(length: number | undefined): number | undefined {
  if (length === undefined || (Number.isInteger(length) && length >= 0)) return length;
  throw new RequestMalformedError('historyLength must be a whole number, 0 or more.');
}

export function readMessage(message: Message | undefined, takesFiles: boolean): Incoming {
  if (!message) throw new RequestMalformedError('message is missing.');
  const { messageId, role, parts, metadata, taskId, contextId } = message;
  const id = readId('message.messageId', messageId);
  if (role !== Role.ROLE_USER) throw new RequestMalformedError('message.role must be ROLE_USER.');
  if (parts.length === 0) throw new RequestMalformedError('message.parts must hold a data part or a text part.');
  return {
    message: {
      id,
      role: 'user',
      parts: parts.map((part, index) => readPart(part, index, takesFiles)),
      ...(metadata && { metadata }),
    },
    taskId: readText('message.taskId', taskId) || undefined,
    contextId: readText('message.contextId', contextId) || undefined,
  };
}

/** Adds what only an exposed agent has a use for. */
export function withRequest(incoming: Incoming, { message, configuration, metadata }: SendMessageRequest): Incoming {
  const filled = (lists: Record<string, string[] | undefined>) =>
    Object.fromEntries(Object.entries(lists).flatMap(([name, list]) => (list?.length ? [[name, list]] : [])));
  const { extensions, referenceTaskIds } = message ?? {};
  const request = {
    ...filled({ extensions, acceptedOutputModes: configuration?.acceptedOutputModes }),
    ...(metadata && Object.keys(metadata).length > 0 && { metadata }),
  };
  const more = { ...filled({ extensions, referenceTaskIds }), ...(Object.keys(request).length > 0 && { request }) };
  return { ...incoming, message: { ...incoming.message, ...more } };
}

function readPart(part: Part, index: number, takesFiles: boolean): AgentPart {
  const name = `message.parts[${index}]`;
  const { content, metadata } = part;
  const [filename, mediaType] = [
    readText(`${name}.filename`, part.filename),
    readText(`${name}.mediaType`, part.mediaType),
  ];
  const rest = { ...(filename && { filename }), ...(mediaType && { mediaType }), ...(metadata && { metadata }) };
  if (content?.value === undefined) throw new RequestMalformedError(`${name} has neither text nor data.`);
  if (content.$case === 'text') return { text: readText(`${name}.text`, content.value), ...rest };
  if (content.$case === 'data') return { data: content.value, ...rest };
  if (!takesFiles)
    throw new ContentTypeNotSupportedError(`${name} is a file. This agent takes data parts and text parts.`);
  if (content.$case === 'raw') return { raw: Buffer.from(content.value).toString('base64'), ...rest };
  return { url: readId(`The content of the file in ${name}`, content.value), ...rest };
}

export function readPushConfig(config: TaskPushNotificationConfig, defaultId: string, version: string): PushConfig {
  const { id, url, token, authentication } = config;
  return {
    id: readText('id', id) || defaultId,
    url: readId('url', url),
    token: readText('token', token),
    authentication: authentication && {
      scheme: readId('authentication.scheme', authentication.scheme),
      credentials: readText('authentication.credentials', authentication.credentials),
    },
    version,
  };
}

/** Null for a state that no task here is ever in. */
export function readTaskQuery(request: ListTasksRequest): TaskQuery | null {
  const { contextId, status, pageSize = 50, pageToken, statusTimestampAfter, includeArtifacts } = request;
  if (!Number.isInteger(pageSize) || pageSize < 1 || pageSize > LARGEST_PAGE)
    throw new RequestMalformedError(`pageSize must be from 1 to ${LARGEST_PAGE}.`);
  if (status === TaskState.UNRECOGNIZED)
    throw new RequestMalformedError('status must be a state, such as TASK_STATE_WORKING.');
  const changedSince = statusTimestampAfter === undefined ? undefined : new Date(statusTimestampAfter);
  if (changedSince && (Number.isNaN(changedSince.getTime()) || !/^\d{4}-/.test(statusTimestampAfter ?? '')))
    throw new RequestMalformedError('statusTimestampAfter must be a time in ISO 8601.');
  const state = [...STATES, ...REMOTE_STATES].find(([, wire]) => wire === status)?.[0];
  if (state === undefined && status !== TaskState.TASK_STATE_UNSPECIFIED) return null;
  return {
    contextId: readText('contextId', contextId) || undefined,
    pageToken: readText('pageToken', pageToken) || undefined,
    state,
    changedSince,
    limit: pageSize,
    historyLength: readHistoryLength(request.historyLength),
    withResult: includeArtifacts === true,
  };
}
