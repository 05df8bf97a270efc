import { randomUUID } from 'node:crypto';
import type * as a2a from '@a2a-js/sdk';
import { UnsupportedOperationError } from '@a2a-js/sdk/errors';
import type { A2ARequestHandler, ServerCallContext } from '@a2a-js/sdk/server';
import { keepAlive } from '@belay/platform';
import type { TaskHead } from '@belay/store';
import { type Exchange, OLD_VERSION } from './exchange.ts';
import type { PushConfig } from './tasks/push-configs.ts';
import { isFinal, isRelayed, type Task } from './tasks/task-view.ts';
import { extendedCard } from './wire/card.ts';
import { toA2AError } from './wire/errors.ts';
import {
  readHistoryLength,
  readId,
  readMessage,
  readPushConfig,
  readTaskQuery,
  readText,
  withRequest,
} from './wire/read-request.ts';
import { TaskUpdates } from './wire/task-updates.ts';
import { writeDirectReply, writeTask } from './wire/write-task.ts';

type Events = AsyncGenerator<a2a.StreamResponse, void, undefined>;

export const exchanges = new WeakMap<ServerCallContext, Exchange>();

function exchangeOf(context: ServerCallContext): Exchange {
  const exchange = exchanges.get(context);
  if (exchange) return exchange;
  throw new Error('A call reached the agent without its request.');
}

function method<Params, Result>(serve: (params: Params, exchange: Exchange) => Promise<Result>) {
  return (params: Params, context: ServerCallContext): Promise<Result> =>
    serve(params, exchangeOf(context)).catch((error: unknown) => {
      throw toA2AError(error, exchangeOf(context));
    });
}

function stream<Params>(serve: (params: Params, exchange: Exchange, signal: AbortSignal) => Events) {
  return async function* (params: Params, context: ServerCallContext): Events {
    const exchange = exchangeOf(context);
    const { raw } = exchange.reply;
    keepAlive(raw);
    try {
      const signal = exchange.agent.openRequests.stream(exchange.caller.principal, raw);
      yield* serve(params, exchange, signal);
      // If Belay cut the stream short, send an error. Otherwise the client would take it for complete.
      if (signal.reason) throw signal.reason;
    } catch (error) {
      throw toA2AError(error, exchange);
    }
  };
}

/** The eleven methods of A2A, as translations onto the task use cases. */
export function requestHandler(card: a2a.AgentCard): A2ARequestHandler {
  return {
    getAgentCard: async () => card,
    getAuthenticatedExtendedAgentCard: method((_, exchange) => extendedCard(exchange)),

    sendMessage: method(async (request, exchange) => {
      const {
        agent: { tasks, openRequests },
        caller,
        reply,
      } = exchange;
      let head = await receive(request, exchange);
      if (!request.configuration?.returnImmediately)
        head = await openRequests.wait(caller.principal, reply.raw, (signal) => tasks.settle(head, signal));
      const task = await tasks.view(head, {
        historyLength: request.configuration?.historyLength,
        viewer: caller.principal,
      });
      return writeDirectReply(task) ?? writeTask(task);
    }),
    sendMessageStream: stream(async function* (request, exchange, signal) {
      const head = await receive(request, exchange);
      const task = await exchange.agent.tasks.view(head, {
        historyLength: request.configuration?.historyLength,
        viewer: exchange.caller.principal,
      });
      const isNew = isRelayed(head) && !request.message?.taskId;
      const reply = isNew && writeDirectReply(await exchange.agent.tasks.firstReply(head, signal));
      if (reply) return yield { payload: { $case: 'message', value: reply } };
      yield snapshot(task);
      // The task ended or asked for input before the stream began. Send that as an update, since a client may be
      // waiting for one.
      if (isFinal(head.state) || head.state === 'input-required') yield* new TaskUpdates().after(task);
      else yield* follow(exchange, task, signal, true);
    }),
    resubscribe: stream(async function* ({ id }, exchange, signal) {
      const head = await exchange.agent.tasks.find(exchange.caller, readId('id', id));
      if (isFinal(head.state))
        throw new UnsupportedOperationError(`The task is ${head.state}, so there is nothing to stream. Use GetTask.`);
      const task = await exchange.agent.tasks.view(head, { viewer: exchange.caller.principal });
      yield snapshot(task);
      yield* follow(exchange, task, signal, exchange.version === OLD_VERSION);
    }),

    getTask: method(async ({ id, historyLength }, { agent: { tasks }, caller }) => {
      const detail = { historyLength: readHistoryLength(historyLength), viewer: caller.principal };
      return writeTask(await tasks.view(await tasks.find(caller, readId('id', id)), detail));
    }),
    listTasks: method(async (request, { agent: { tasks }, caller }) => {
      const query = readTaskQuery(request);
      const page = query ? await tasks.list(caller, query) : { tasks: [], total: 0, next: null };
      const pageSize = query?.limit ?? 0;
      return { tasks: page.tasks.map(writeTask), nextPageToken: page.next ?? '', pageSize, totalSize: page.total };
    }),
    cancelTask: method(async ({ id }, { agent: { tasks, openRequests }, caller, reply }) => {
      const cancel = (signal: AbortSignal) => tasks.cancel(caller, readId('id', id), signal);
      return writeTask(await tasks.view(await openRequests.wait(caller.principal, reply.raw, cancel)));
    }),

    createTaskPushNotificationConfig: method(async (request, { agent: { pushConfigs }, caller, version }) => {
      const taskId = readId('taskId', request.taskId);
      const config = readPushConfig(request, version === OLD_VERSION ? taskId : randomUUID(), version);
      await pushConfigs.save(caller, taskId, config);
      return writeConfig(taskId, config);
    }),
    getTaskPushNotificationConfig: method(async ({ taskId, id }, { agent: { pushConfigs }, caller }) =>
      writeConfig(taskId, await pushConfigs.get(caller, readId('taskId', taskId), readText('id', id) || taskId)),
    ),
    listTaskPushNotificationConfigs: method(
      async ({ taskId, pageSize, pageToken }, { agent: { pushConfigs }, caller }) => {
        const all = await pushConfigs.list(caller, readId('taskId', taskId));
        const rest = all.slice(
          Math.max(
            all.findIndex(({ id }) => id === pageToken),
            0,
          ),
        );
        const size = pageSize > 0 ? pageSize : rest.length;
        return {
          configs: rest.slice(0, size).map((config) => writeConfig(taskId, config)),
          nextPageToken: rest[size]?.id ?? '',
        };
      },
    ),
    deleteTaskPushNotificationConfig: method(async ({ taskId, id }, { agent: { pushConfigs }, caller }) =>
      pushConfigs.remove(caller, readId('taskId', taskId), readId('id', id)),
    ),
  };
}

/** Takes an incoming message. Everything is validated first, so that a refused request creates no task. */
async function receive(request: a2a.SendMessageRequest, exchange: Exchange): Promise<TaskHead> {
  const { message, configuration } = request;
  const {
    agent: { inbox, pushConfigs },
    caller,
    version,
  } = exchange;
  const incoming = readMessage(message, caller.served !== undefined);
  readHistoryLength(configuration?.historyLength);
  const asked = configuration?.taskPushNotificationConfig;
  if (asked) pushConfigs.check(readPushConfig(asked, 'unnamed', version));
  const head = await inbox.receive(caller, caller.served?.kind === 'agent' ? withRequest(incoming, request) : incoming);
  if (asked) await pushConfigs.save(caller, head.id, readPushConfig(asked, head.id, version));
  return head;
}

function snapshot(task: Task): a2a.StreamResponse {
  return { payload: { $case: 'task', value: writeTask(task) } };
}

async function* follow(
  { agent: { tasks }, caller }: Exchange,
  from: Task,
  signal: AbortSignal,
  endsAtQuestion: boolean,
): Events {
  const updates = new TaskUpdates(from);
  for await (const head of tasks.changes(from, signal)) {
    yield* updates.after(await tasks.view(head, { historyLength: 0, viewer: caller.principal }));
    if (endsAtQuestion && head.state === 'input-required') return;
  }
}

function writeConfig(taskId: string, { id, url, token, authentication }: PushConfig): a2a.TaskPushNotificationConfig {
  return { tenant: '', taskId, id, url, token, authentication };
}
