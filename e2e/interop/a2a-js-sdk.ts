// The official JavaScript SDK as an agent and as a client. They do what the programs in python/a2a_*.py do.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as a2a from '@a2a-js/sdk';
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from '@a2a-js/sdk/client';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { loopbackServer } from '../a2a-peer.ts';

const said = (text) => ({ messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] });

function updater(bus, taskId, contextId) {
  const about = { taskId, contextId };
  return {
    status: (state, text?) => {
      const status = { state: `TASK_STATE_${state}`, message: text && said(text) };
      bus.publish(AgentEvent.statusUpdate(a2a.TaskStatusUpdateEvent.fromJSON({ ...about, status })));
    },
    add: (part, append = false) => {
      const artifact = { artifactId: 'a', parts: [part] };
      bus.publish(AgentEvent.artifactUpdate(a2a.TaskArtifactUpdateEvent.fromJSON({ ...about, artifact, append })));
    },
  };
}

const contexts = new Map();
const executor = {
  async execute({ taskId, contextId, task, userMessage }, bus) {
    const [text, data] = userMessage.parts.map(({ content }) => content.value);
    if (text === 'message') return bus.publish(AgentEvent.message(a2a.Message.fromJSON(said('At once'))));
    contexts.set(taskId, contextId);
    bus.publish(AgentEvent.task(task ?? a2a.Task.fromJSON({ id: taskId, contextId, status: { state: 1 } })));
    const { status, add } = updater(bus, taskId, contextId);
    status('WORKING');
    await sleep(text === 'hold' ? 600_000 : 50, undefined, { ref: false });
    if (text === 'ask') return status('INPUT_REQUIRED', 'Which colour?');
    if (text === 'fail') return status('FAILED', 'Out of seed');
    if (text === 'chunks')
      for (const [index, chunk] of ['Shi', 'pped to', 'day'].entries()) add({ text: chunk }, index > 0);
    else if (text === 'data') add({ data });
    else if (text === 'history') for (const words of ['Thinking', 'Only here']) status('WORKING', words);
    else if (text !== 'nothing') add({ text: `You said ${text}` });
    status('COMPLETED');
  },
  cancelTask: async (taskId, bus) => updater(bus, taskId, contexts.get(taskId)).status('CANCELED'),
};

/** Serves JSON-RPC at /rpc and HTTP+JSON at /rest, each with a card of its own. */
export async function startJsAgent(protocolVersion) {
  const app = express();
  const server = await loopbackServer(app);
  for (const [path, protocolBinding, handler] of [
    ['/rpc', 'JSONRPC', jsonRpcHandler],
    ['/rest', 'HTTP+JSON', restHandler],
  ] as const) {
    const supportedInterfaces = [{ url: server.url + path, protocolBinding, protocolVersion }];
    const card = a2a.AgentCard.fromJSON({ name: 'JavaScript', version: '1', capabilities: {}, supportedInterfaces });
    const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
    const legacyCompat = { enabled: protocolVersion === '0.3' };
    app.use(`${path}/.well-known/agent-card.json`, agentCardHandler({ agentCardProvider: requestHandler }));
    app.use(path, handler({ requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat }));
  }
  return server;
}

const stateOf = ({ status }) => a2a.TaskState[status.state].slice('TASK_STATE_'.length).toLowerCase().replace('_', '-');
const valueOf = ({ parts }) => parts[0].content.value;
const skill = (name, input = {}) => ({ data: { skill: name, input } });

/** Calls Belay, and gives what it saw. */
export async function visitWithJs(url, key, pushUrl, binding) {
  const fetchImpl = (input, init) => {
    const headers = new Headers(init?.headers);
    headers.set('authorization', `Bearer ${key}`);
    return fetch(input, { ...init, headers });
  };
  const Transport = binding === 'JSONRPC' ? JsonRpcTransportFactory : RestTransportFactory;
  const client = await new ClientFactory({ transports: [new Transport({ fetchImpl })] }).createFromUrl(url);
  const contextId = randomUUID();
  const request = (part, more = {}) =>
    a2a.SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), contextId, role: 'ROLE_USER', parts: [part], ...more },
    });
  const send = (part, more?) => client.sendMessage(request(part, more));

  const sent = await send(skill('run_echo', { n: 1 }));
  const events = await Array.fromAsync(client.sendMessageStream(request(skill('run_echo', { n: 2 }))));
  const asked = await send(skill('run_ask'));
  const config = (id) =>
    a2a.TaskPushNotificationConfig.fromJSON({ taskId: asked.id, id, url: pushUrl, token: asked.id });
  for (const id of ['kept', 'dropped']) await client.createTaskPushNotificationConfig(config(id));
  await client.deleteTaskPushNotificationConfig(config('dropped'));
  return {
    skills: (await client.getAgentCard()).skills
      .map(({ id }) => id)
      .filter((id) => id.startsWith('run_'))
      .toSorted(),
    sent: valueOf(sent.artifacts[0]),
    got: valueOf((await client.getTask({ id: sent.id })).artifacts[0]),
    streamed: [valueOf(events.at(-2).payload.value.artifact), stateOf(events.at(-1).payload.value)],
    asked: [stateOf(asked), valueOf(asked.status.message)],
    pushConfigs: (await client.listTaskPushNotificationConfig({ taskId: asked.id })).configs.map(({ id }) => id),
    pushToken: (await client.getTaskPushNotificationConfig(config('kept'))).token,
    answered: valueOf((await send({ text: 'Green' }, { taskId: asked.id })).artifacts[0]),
    cancelled: stateOf(await client.cancelTask({ id: (await send(skill('run_ask'))).id })),
    listed: (await client.listTasks(a2a.ListTasksRequest.fromJSON({ contextId }))).tasks.map(stateOf).toSorted(),
    missing: await client
      .getTask({ id: randomUUID() })
      .catch((error) => error instanceof TaskNotFoundError && 'not found'),
  };
}
