/** The requests that Belay makes of an agent, in both versions and both bindings, and what their errors prove. */
import type { AgentPart } from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';
import { type Failure, FailureError } from '../failure.ts';
import { failureBy, INTERNAL_ERROR, proofOfRpcError } from '../proof.ts';
import type { AgentReply, AgentRequest } from './agent-fetch.ts';
import {
  type AgentInterface,
  field,
  listIn,
  type Message,
  quote,
  readReply,
  type Task,
  textIn,
  WRAPPED_DATA,
} from './read-wire.ts';
import { TaskStream } from './task-streams.ts';

export interface OutgoingMessage {
  readonly messageId: string;
  readonly taskId?: string;
  readonly contextId?: string;
  readonly parts: readonly AgentPart[];
  readonly metadata?: JsonObject;
  readonly extensions?: readonly string[];
  readonly referenceTaskIds?: readonly string[];
  /** The fields of the request that holds the message. */
  readonly request?: { readonly acceptedOutputModes: readonly string[]; readonly metadata?: JsonObject };
}

export type Reply = { task: Task } | { message: Message };

type Operation =
  | {
      readonly name: 'send';
      readonly message: OutgoingMessage;
      readonly historyLength: number;
      readonly wantsStream: boolean;
    }
  | { readonly name: 'subscribe'; readonly id: string }
  | { readonly name: 'get'; readonly id: string; readonly historyLength: number }
  | { readonly name: 'cancel'; readonly id: string };

/** Makes one HTTP request, under the time limit for that kind of operation. It throws only `FailureError`. */
export type Transport = (request: AgentRequest, operation: Operation['name']) => Promise<AgentReply>;

const METHODS = {
  '1.0': {
    send: 'SendMessage',
    get: 'GetTask',
    cancel: 'CancelTask',
    stream: 'SendStreamingMessage',
    subscribe: 'SubscribeToTask',
  },
  '0.3': {
    send: 'message/send',
    get: 'tasks/get',
    cancel: 'tasks/cancel',
    stream: 'message/stream',
    subscribe: 'tasks/resubscribe',
  },
};
/** Only the agent's last words are of use, and a whole history can be long. */
const HISTORY_LENGTH = 10;
const TASK_NOT_FOUND = -32_001;
/** "Method not found" and "version not supported". */
const WRONG_VERSION = new Set<Json>([-32_601, -32_009]);
/** "Method not found", and the statuses of a route that is not there. */
const NO_STREAMS = new Set<Json>([-32_601, 404, 405]);
/** The code for "unsupported operation" is not enough, since an agent may give it after it has taken the message. */
const STREAMS_UNSUPPORTED = /^streaming (is )?(not |un)supported/i;
const LONGEST_REASON = 2000;

/** The request was sent, so its outcome is unknown. */
export function unreadableReply(source: string, fault: string): Failure {
  return { kind: 'interrupted', message: `${source} gave a reply that cannot be read: ${fault}.` };
}

/** Its methods throw only `FailureError`. */
export class AgentClient {
  /** The subject of a sentence, such as `The agent "billing"`. */
  readonly source: string;
  protected readonly historyLength: number = HISTORY_LENGTH;
  /** The stream that the latest message or subscription has opened. Whoever made the client must close it. */
  stream: TaskStream | undefined;
  /** The task as the agent last gave it whole. */
  seen: Task | undefined;
  readonly #interface: AgentInterface;
  readonly #transport: Transport;

  constructor(source: string, chosen: AgentInterface, transport: Transport) {
    this.source = source;
    this.#interface = chosen;
    this.#transport = transport;
  }

  /** With `wantsStream`, the reply is the first event of `stream`. */
  async send(message: OutgoingMessage, wantsStream = false): Promise<Reply> {
    const reply = await this.#call({ name: 'send', message, historyLength: this.historyLength, wantsStream });
    if (reply && 'task' in reply) this.seen = reply.task;
    if (reply) return reply;
    throw new FailureError(unreadableReply(this.source, 'it holds neither a task nor a message'));
  }

  get(id: string, withHistory = false): Promise<Task> {
    return this.#callForTask({ name: 'get', id, historyLength: withHistory ? this.historyLength : 0 });
  }

  cancel(id: string): Promise<Task> {
    return this.#callForTask({ name: 'cancel', id });
  }

  async subscribe(id: string): Promise<TaskStream | undefined> {
    await this.#call({ name: 'subscribe', id });
    return this.stream;
  }

  async #callForTask(operation: Operation): Promise<Task> {
    const reply = await this.#call(operation);
    if (!reply || !('task' in reply)) throw new FailureError(unreadableReply(this.source, 'it holds no task'));
    this.seen = reply.task;
    return reply.task;
  }

  async #call(operation: Operation, at = this.#interface): Promise<ReturnType<typeof readReply>> {
    const isRest = at.binding === 'HTTP+JSON';
    const request = isRest ? restRequest(operation, at) : rpcRequest(operation, at);
    const hasHistory = 'historyLength' in operation ? operation.historyLength > 0 : operation.name === 'subscribe';
    const wantsStream = operation.name === 'subscribe' || (operation.name === 'send' && operation.wantsStream);
    const reply = await this.#transport({ ...request, version: at.version, hasHistory, wantsStream }, operation.name);
    const { status, body = null, events } = reply;
    const [content, nestsData] = [isRest ? body : field(body, 'result'), isRest && at.version === '0.3'];
    if (events) {
      const stream = new TaskStream(events, nestsData, taskBefore(operation, this.seen));
      if (stream.add(content)) {
        this.stream = stream;
        return { task: stream.task };
      }
      events.close();
    }
    if (status < 300) {
      if (!isJsonObject(body)) throw new FailureError(unreadableReply(this.source, 'its body is not a JSON object'));
      const result = readReply(content, nestsData);
      if (result || field(body, 'error') === null) return result;
    }
    const error = field(body, 'error') ?? body;
    // Both errors prove that nothing was done, so the request can be made again in the other version.
    if (at.isVersionGuessed && WRONG_VERSION.has(field(error, 'code')))
      return this.#call(operation, { ...at, version: at.version === '1.0' ? '0.3' : '1.0', isVersionGuessed: false });
    // The card promised streams, but the agent has none. This too proves that nothing was done.
    const isUnsupported = STREAMS_UNSUPPORTED.test(textIn(error, 'message'));
    if (operation.name === 'send' && wantsStream && (isUnsupported || NO_STREAMS.has(field(error, 'code') ?? status)))
      return this.#call({ ...operation, wantsStream: false }, at);
    throw new FailureError(this.#explain(error, status, operation));
  }

  /** The status here is a success or a 4xx: the transport has thrown for any other. */
  #explain(error: Json, status: number, { name }: Operation): Failure {
    const code = field(error, 'code');
    const reason = (typeof error === 'string' ? error : textIn(error, 'message', 'detail')).slice(0, LONGEST_REASON);
    const isLost =
      code === TASK_NOT_FOUND ||
      listIn(error, 'details').some((detail) => field(detail, 'reason') === 'TASK_NOT_FOUND') ||
      // HTTP+JSON of 0.3 has no code for it, and a bare 404 may be a proxy's.
      (status === 404 && /^task not found/i.test(reason));
    if (isLost && name !== 'send')
      return {
        kind: 'refused',
        code: 'task_lost',
        message: `${this.source} no longer knows the task.`,
        uncertain: true,
      };
    const proof = status < 300 || code === INTERNAL_ERROR ? proofOfRpcError('a2a', code) : 'failed';
    const rpcError = code === null ? 'an error that has no code' : `the JSON-RPC error ${quote(code)}`;
    const verb = proof === 'failed' ? 'refused' : `answered with ${rpcError}`;
    const rest = reason
      ? `: ${reason}`
      : proof === 'failed'
        ? ` with ${status < 300 ? rpcError : `HTTP ${status}`}.`
        : '.';
    return failureBy(proof, 'agent_error', `${this.source} ${verb}${rest}`);
  }
}

/** What a stream's updates apply to, if it does not begin with the task. */
function taskBefore(operation: Operation, seen: Task | undefined): Json {
  if (operation.name !== 'send' || !seen || !isJsonObject(seen.written)) return null;
  const question = seen.history.some(({ id }) => id === seen.message?.id) ? null : (seen.message?.written ?? null);
  const answer = { messageId: operation.message.messageId, role: 'user' };
  return { ...seen.written, status: 'working', history: [...listIn(seen.written, 'history'), question, answer] };
}

function rpcRequest(operation: Operation, at: AgentInterface): Pick<AgentRequest, 'url' | 'body'> {
  const { name, ...fields } = operation;
  const params = operation.name === 'send' ? writeMessage(operation, at) : fields;
  const method = METHODS[at.version][operation.name === 'send' && operation.wantsStream ? 'stream' : name];
  const tenant = at.version === '1.0' && at.tenant !== '' ? { tenant: at.tenant } : {};
  return {
    url: at.url,
    body: { jsonrpc: '2.0', id: 1, method, params: { ...tenant, ...params } },
  };
}

function restRequest(operation: Operation, at: AgentInterface): Pick<AgentRequest, 'url' | 'body'> {
  const segment = (text: string) => encodeURIComponent(text.toWellFormed());
  const prefix = at.version === '0.3' ? '/v1' : at.tenant && `/${segment(at.tenant)}`;
  const url = new URL(at.url);
  url.pathname = `${url.pathname.replace(/(?<!\/)\/+$/, '')}${prefix}/`;
  if (operation.name === 'send') {
    url.pathname += operation.wantsStream ? 'message:stream' : 'message:send';
    return { url, body: writeMessage(operation, at) };
  }
  url.pathname += `tasks/${segment(operation.id)}${operation.name === 'get' ? '' : `:${operation.name}`}`;
  if (operation.name !== 'get') return { url, body: {} };
  url.searchParams.set('historyLength', String(operation.historyLength));
  return { url };
}

/** Asks for a reply at once, so that the task's id can be recorded while the agent works. */
function writeMessage(
  { message: { parts, request, ...message }, historyLength }: Extract<Operation, { name: 'send' }>,
  { version, binding }: AgentInterface,
): object {
  const { acceptedOutputModes = [], metadata } = request ?? {};
  if (version === '1.0')
    return {
      message: { ...message, role: 'ROLE_USER', parts },
      configuration: {
        returnImmediately: true,
        historyLength,
        ...(acceptedOutputModes.length > 0 && { acceptedOutputModes }),
      },
      metadata,
    };
  const configuration = { blocking: false, acceptedOutputModes, historyLength };
  const old = parts.map((part) => writeOldPart(part, binding === 'JSONRPC'));
  if (binding === 'JSONRPC')
    return { message: { kind: 'message', ...message, role: 'user', parts: old }, configuration, metadata };
  // This binding has no field for references, and the Python SDK refuses a field that it does not know.
  return {
    message: { ...message, referenceTaskIds: undefined, role: 'ROLE_USER', content: old },
    configuration,
    metadata,
  };
}

function writeOldPart(part: AgentPart, isRpc: boolean): object {
  const { metadata, filename: name, mediaType: mimeType } = part;
  const kind = (word: string) => isRpc && { kind: word };
  if ('text' in part) return { ...kind('text'), text: part.text, metadata };
  if ('data' in part) {
    const [data, about] = isJsonObject(part.data)
      ? [part.data, metadata]
      : [{ value: part.data }, { ...metadata, [WRAPPED_DATA]: true }];
    return { ...kind('data'), data: isRpc ? data : { data }, metadata: about };
  }
  const content =
    'raw' in part ? { [isRpc ? 'bytes' : 'fileWithBytes']: part.raw } : { [isRpc ? 'uri' : 'fileWithUri']: part.url };
  return { ...kind('file'), file: { ...content, name, mimeType }, metadata };
}
