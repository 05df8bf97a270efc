/** The three requests that Belay makes of an agent, in both versions and both bindings, and what their errors prove. */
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

export interface OutgoingMessage {
  readonly messageId: string;
  readonly taskId?: string;
  readonly contextId?: string;
  readonly parts: readonly AgentPart[];
  readonly metadata?: JsonObject;
}

type Operation =
  | { readonly name: 'send'; readonly message: OutgoingMessage; readonly historyLength: number }
  | { readonly name: 'get'; readonly id: string; readonly historyLength: number }
  | { readonly name: 'cancel'; readonly id: string };

/** Makes one HTTP request, under the time limit for that kind of operation. It throws only `FailureError`. */
export type Transport = (request: AgentRequest, operation: Operation['name']) => Promise<AgentReply>;

const METHODS = {
  '1.0': { send: 'SendMessage', get: 'GetTask', cancel: 'CancelTask' },
  '0.3': { send: 'message/send', get: 'tasks/get', cancel: 'tasks/cancel' },
};
/** Only the agent's last words are of use, and a whole history can be long. */
const HISTORY_LENGTH = 10;
const TASK_NOT_FOUND = -32_001;
/** "Method not found" and "version not supported". */
const WRONG_VERSION = new Set<Json>([-32_601, -32_009]);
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
  readonly #interface: AgentInterface;
  readonly #transport: Transport;

  constructor(source: string, chosen: AgentInterface, transport: Transport) {
    this.source = source;
    this.#interface = chosen;
    this.#transport = transport;
  }

  async send(message: OutgoingMessage): Promise<{ task: Task } | { message: Message }> {
    const reply = await this.#call({ name: 'send', message, historyLength: this.historyLength });
    if (reply) return reply;
    throw new FailureError(unreadableReply(this.source, 'it holds neither a task nor a message'));
  }

  get(id: string, withHistory = false): Promise<Task> {
    return this.#callForTask({ name: 'get', id, historyLength: withHistory ? this.historyLength : 0 });
  }

  cancel(id: string): Promise<Task> {
    return this.#callForTask({ name: 'cancel', id });
  }

  async #callForTask(operation: Operation): Promise<Task> {
    const reply = await this.#call(operation);
    if (reply && 'task' in reply) return reply.task;
    throw new FailureError(unreadableReply(this.source, 'it holds no task'));
  }

  async #call(operation: Operation, at = this.#interface): Promise<ReturnType<typeof readReply>> {
    const isRest = at.binding === 'HTTP+JSON';
    const request = isRest ? restRequest(operation, at) : rpcRequest(operation, at);
    const hasHistory = operation.name !== 'cancel' && operation.historyLength > 0;
    const reply = await this.#transport({ ...request, version: at.version, hasHistory }, operation.name);
    const { status, body = null } = reply;
    if (status < 300) {
      if (!isJsonObject(body)) throw new FailureError(unreadableReply(this.source, 'its body is not a JSON object'));
      const result = readReply(isRest ? body : field(body, 'result'), isRest && at.version === '0.3');
      if (result || field(body, 'error') === null) return result;
    }
    const error = field(body, 'error') ?? body;
    // Both errors prove that nothing was done, so the request can be made again in the other version.
    if (at.isVersionGuessed && WRONG_VERSION.has(field(error, 'code')))
      return this.#call(operation, { ...at, version: at.version === '1.0' ? '0.3' : '1.0', isVersionGuessed: false });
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

function rpcRequest(operation: Operation, at: AgentInterface): Pick<AgentRequest, 'url' | 'body'> {
  const { name, ...fields } = operation;
  const params = operation.name === 'send' ? writeMessage(operation, at) : fields;
  const tenant = at.version === '1.0' && at.tenant !== '' ? { tenant: at.tenant } : {};
  return {
    url: at.url,
    body: { jsonrpc: '2.0', id: 1, method: METHODS[at.version][name], params: { ...tenant, ...params } },
  };
}

function restRequest(operation: Operation, at: AgentInterface): Pick<AgentRequest, 'url' | 'body'> {
  const segment = (text: string) => encodeURIComponent(text.toWellFormed());
  const prefix = at.version === '0.3' ? '/v1' : at.tenant && `/${segment(at.tenant)}`;
  const url = new URL(at.url);
  url.pathname = `${url.pathname.replace(/(?<!\/)\/+$/, '')}${prefix}/`;
  if (operation.name === 'send') {
    url.pathname += 'message:send';
    return { url, body: writeMessage(operation, at) };
  }
  url.pathname += `tasks/${segment(operation.id)}${operation.name === 'cancel' ? ':cancel' : ''}`;
  if (operation.name === 'cancel') return { url, body: {} };
  url.searchParams.set('historyLength', String(operation.historyLength));
  return { url };
}

/** Asks for a reply at once, so that the task's id can be recorded while the agent works. */
function writeMessage(
  { message: { parts, ...message }, historyLength }: Extract<Operation, { name: 'send' }>,
  { version, binding }: AgentInterface,
): object {
  if (version === '1.0')
    return {
      message: { ...message, role: 'ROLE_USER', parts },
      configuration: { returnImmediately: true, historyLength },
    };
  const configuration = { blocking: false, acceptedOutputModes: [], historyLength };
  const old = parts.map((part) => writeOldPart(part, binding === 'JSONRPC'));
  if (binding === 'JSONRPC')
    return { message: { kind: 'message', ...message, role: 'user', parts: old }, configuration };
  return { message: { ...message, role: 'ROLE_USER', content: old }, configuration };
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
