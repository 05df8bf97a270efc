import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';
import { loopbackServer } from './a2a-peer.ts';

/**
 * Somebody else's agent, on the official SDK's own server. The data of a message says what it does: `hold` names a
 * gate to wait for, `ask` a question, `fail` a reason. It answers with what it was sent.
 */
export async function startOtherAgent(protocolBinding = 'JSONRPC') {
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const gates = new Map();
  const gate = (name) => gates.get(name) ?? gates.set(name, Promise.withResolvers()).get(name);
  const agent = {
    url,
    messages: [],
    cancelled: [],
    /** Each request that is not for the card, with its time. */
    requests: [],
    /** HTTP statuses for the next requests. */
    refusals: [],
    release: (name) => gate(name).resolve(),
    close: () => server.close().closeAllConnections(),
  };

  const status = (taskId, contextId, state, text?) =>
    AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({
        taskId,
        contextId,
        status: {
          state: `TASK_STATE_${state}`,
          message: text && { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] },
        },
      }),
    );
  const contexts = new Map();
  const executor = {
    async execute({ taskId, contextId, task, userMessage }, bus) {
      const message = Message.toJSON(userMessage);
      agent.messages.push(message);
      contexts.set(taskId, contextId);
      const { hold, ask, fail } = message.parts.find(({ data }) => data)?.data ?? {};
      bus.publish(
        AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })),
      );
      if (hold) await gate(hold).promise;
      if (ask || fail) return bus.publish(status(taskId, contextId, ask ? 'INPUT_REQUIRED' : 'FAILED', ask ?? fail));
      bus.publish(
        AgentEvent.artifactUpdate(
          TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact: { artifactId: 'a', parts: message.parts } }),
        ),
      );
      bus.publish(status(taskId, contextId, 'COMPLETED'));
    },
    async cancelTask(taskId, bus) {
      agent.cancelled.push(taskId);
      bus.publish(status(taskId, contexts.get(taskId), 'CANCELED'));
    },
  };
  const card = AgentCard.fromJSON({
    name: 'Parrot',
    description: 'Repeats things.',
    version: '1',
    capabilities: {},
    supportedInterfaces: [{ url: `${url}/agent`, protocolBinding, protocolVersion: '1.0' }],
    skills: [{ id: 'repeat', name: 'Repeat', description: 'Says it again.' }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  app.use((request, response, next) => {
    agent.requests.push({ headers: request.headers, at: Date.now() });
    return agent.refusals.length > 0 ? response.sendStatus(agent.refusals.shift()) : next();
  });
  app.use(
    '/agent',
    (protocolBinding === 'JSONRPC' ? jsonRpcHandler : restHandler)({
      requestHandler,
      userBuilder: UserBuilder.noAuthentication,
    }),
  );
  return agent;
}

/** Speaks only 0.3, written out by hand, with its card at the old address. Each task asks once and gives the answer. */
export async function startOldAgent() {
  const tasks = new Map();
  const methods = {
    'message/send'({ message: { taskId, parts } }) {
      const id = taskId ?? randomUUID();
      const message = { kind: 'message', messageId: id, role: 'agent', parts: [{ kind: 'text', text: 'Sure?' }] };
      const progress = taskId
        ? { status: { state: 'completed' }, artifacts: [{ artifactId: 'a', parts }] }
        : { status: { state: 'input-required', message } };
      return tasks.set(id, { kind: 'task', id, contextId: 'c', ...progress }).get(id);
    },
    'tasks/get': ({ id }) => tasks.get(id),
    'tasks/cancel': ({ id }) => Object.assign(tasks.get(id), { status: { state: 'canceled' } }),
  };
  const calls = [];
  const server = await loopbackServer(async (request, response) => {
    const send = (body) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/.well-known/agent.json') return send(card);
    if (request.url !== '/rpc') return response.writeHead(404).end();
    const { id, method, params } = await json(request);
    calls.push({ method, params });
    return send({ jsonrpc: '2.0', id, result: methods[method](params) });
  });
  const card = {
    protocolVersion: '0.3.0',
    name: 'Elder',
    description: 'Asks first.',
    url: `${server.url}/rpc`,
    version: '1',
    capabilities: {},
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [],
  };
  return { ...server, calls };
}
