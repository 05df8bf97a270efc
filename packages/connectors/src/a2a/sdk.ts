import { type AgentCard, CancelTaskRequest, GetTaskRequest, Message, SendMessageRequest, Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { A2AError, TaskNotFoundError } from '@a2a-js/sdk/errors';
import { isJsonObject, type Json, type JsonObject, messageOf } from '@belay/workflow-model';
import { type Failure, FailureError, failureIn } from '../failure.ts';

export type { AgentCard };

const legacyCompat = { enabled: true };

/** Everything that it gives is in the wire form of A2A 1.0, whichever version and binding the agent speaks. */
export interface AgentClient {
  send(message: JsonObject): Promise<{ readonly task: JsonObject } | { readonly message: JsonObject }>;
  get(id: string): Promise<JsonObject>;
  cancel(id: string): Promise<JsonObject>;
}

export function readCard(document: Json): AgentCard {
  return new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(document);
}

/** It, and each method of the client, throws only `FailureError`. */
export async function openClient(card: AgentCard, fetchImpl: typeof fetch, source: string): Promise<AgentClient> {
  const transports = [JsonRpcTransportFactory, RestTransportFactory].map(
    (Factory) => new Factory({ fetchImpl, legacyCompat }),
  );
  const client = await new ClientFactory({ transports, clientConfig: { polling: true } })
    .createFromAgentCard(card)
    .catch(() => {
      const message = `${source} offers neither JSON-RPC nor HTTP+JSON in its card.`;
      throw new FailureError({ kind: 'refused', code: 'bad_agent_card', message });
    });
  const explain = (error: unknown): never => {
    throw new FailureError(failureIn(error) ?? explainError(error, source));
  };
  const asTask = (task: Task) => wireForm(Task.toJSON(task));
  return {
    send: (message) =>
      client
        .sendMessage(
          SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true, historyLength: 0 } }),
        )
        .then((reply) =>
          'messageId' in reply ? { message: wireForm(Message.toJSON(reply)) } : { task: asTask(reply) },
        )
        .catch(explain),
    get: (id) =>
      client
        .getTask(GetTaskRequest.fromJSON({ id, historyLength: 0 }))
        .then(asTask)
        .catch(explain),
    cancel: (id) => client.cancelTask(CancelTaskRequest.fromJSON({ id })).then(asTask).catch(explain),
  };
}

function wireForm(value: unknown): JsonObject {
  const json: Json = JSON.parse(JSON.stringify(value));
  return isJsonObject(json) ? json : {};
}

function explainError(error: unknown, source: string): Failure {
  if (error instanceof TaskNotFoundError) {
    return { kind: 'refused', code: 'task_lost', message: `${source} no longer knows the task.`, uncertain: true };
  }
  if (error instanceof A2AError)
    return { kind: 'error', code: 'agent_error', message: `${source} refused: ${error.message}` };
  return { kind: 'interrupted', message: `${source} gave a reply that cannot be read: ${messageOf(error)}` };
}
