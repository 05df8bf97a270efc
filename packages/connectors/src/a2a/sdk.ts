import { AgentCard, CancelTaskRequest, GetTaskRequest, Message, SendMessageRequest, Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import { isJsonObject, type Json, type JsonObject, messageOf, parseJson } from '@belay/workflow-model';
import { type Failure, FailureError, failureIn } from '../failure.ts';
import { failureBy, INTERNAL_ERROR, proofOfRpcError } from '../proof.ts';
import { plainObject } from '../results/call-result.ts';

export type { AgentCard };

const legacyCompat = { enabled: true };

/**
 * A client of one agent. Its results are in the JSON form of A2A 1.0, whichever version and binding the agent speaks.
 */
export interface AgentClient {
  send(message: JsonObject): Promise<{ readonly task: JsonObject } | { readonly message: JsonObject }>;
  get(id: string): Promise<JsonObject>;
  cancel(id: string): Promise<JsonObject>;
}

/**
 * A card may leave out any empty list or text. The SDK's card resolver does not fill those in, so the card is read with
 * the SDK's codec, which does.
 */
export function readCard(document: Json): AgentCard {
  return AgentCard.fromJSON(new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(document));
}

/** This function and the client's methods throw only `FailureError`. */
export async function openClient(card: AgentCard, send: typeof fetch, source: string): Promise<AgentClient> {
  let lastReply: Response | undefined;
  const fetchImpl: typeof fetch = async (input, init) => {
    lastReply = await send(input, init);
    return lastReply.clone();
  };
  const transports = [JsonRpcTransportFactory, RestTransportFactory].map(
    (Factory) => new Factory({ fetchImpl, legacyCompat }),
  );
  const client = await new ClientFactory({ transports, clientConfig: { polling: true } })
    .createFromAgentCard(card)
    .catch(() => {
      const message = `${source} offers neither JSON-RPC nor HTTP+JSON in its card.`;
      throw new FailureError({ kind: 'refused', code: 'bad_agent_card', message });
    });
  const explain = async (error: unknown): Promise<never> => {
    throw new FailureError(failureIn(error) ?? (await explainError(error, lastReply, source)));
  };
  const explainLook = (error: unknown): Promise<never> => {
    if (!(error instanceof TaskNotFoundError)) return explain(error);
    const message = `${source} no longer knows the task.`;
    throw new FailureError({ kind: 'refused', code: 'task_lost', message, uncertain: true });
  };
  const asTask = (task: Task) => plainObject(Task.toJSON(task));
  return {
    send: (message) =>
      client
        .sendMessage(
          SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true, historyLength: 0 } }),
        )
        .then((reply) =>
          'messageId' in reply ? { message: plainObject(Message.toJSON(reply)) } : { task: asTask(reply) },
        )
        .catch(explain),
    get: (id) =>
      client
        .getTask(GetTaskRequest.fromJSON({ id, historyLength: 0 }))
        .then(asTask)
        .catch(explainLook),
    cancel: (id) => client.cancelTask(CancelTaskRequest.fromJSON({ id })).then(asTask).catch(explainLook),
  };
}

/** The SDK throws the same errors for a refusal and for a success that it cannot read, so the reply itself decides. */
async function explainError(error: unknown, reply: Response | undefined, source: string): Promise<Failure> {
  const body = parseJson((await reply?.text()) ?? '');
  const code = isJsonObject(body) && isJsonObject(body.error) ? (body.error.code ?? null) : undefined;
  if (!reply || (reply.ok && code === undefined))
    return { kind: 'interrupted', message: `${source} gave a reply that cannot be read: ${messageOf(error)}` };
  // The status here is a success or a 4xx: `agentFetch` has thrown for any other.
  const proof = reply.ok || code === INTERNAL_ERROR ? proofOfRpcError('a2a', code) : 'failed';
  const verb = proof === 'failed' ? 'refused' : `answered with the JSON-RPC error ${JSON.stringify(code)}`;
  return failureBy(proof, 'agent_error', `${source} ${verb}: ${messageOf(error)}`);
}
