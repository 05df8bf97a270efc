import { gateOfServices } from '@belay/engine';
import {
  CARD_PREFIX,
  type CallingRun,
  Connector,
  type ContentReply,
  type ContentRequest,
  type ModelSettings,
  type PreparedCall,
  type ServerTools,
  type ServiceSettings,
  type ToolDirectory,
} from '@belay/runtime';
import type { CallTarget } from '@belay/workflow-model';
import { type AgentOptions, Agents } from './a2a/agents.ts';
import { Deadlines } from './deadlines.ts';
import { HttpClient } from './http/http-client.ts';
import { createAgentServer } from './models/agent-server.ts';
import { missingModelCheck } from './models/missing-models.ts';
import { prepareModeration } from './models/moderation.ts';
import type { ToolSources } from './models/turn/toolbox.ts';
import { prepareTurn, type TurnLimits } from './models/turn/turn.ts';
import { prepareSearch } from './search/search-call.ts';
import { createServices } from './services/services.ts';
import { prepareToolLookup } from './tools/tool-lookup.ts';
import { type ToolServerOptions, ToolServers } from './tools/tool-servers.ts';
import { withSettings } from './tools/with-settings.ts';
import { workspaceOf } from './workspace/workspace.ts';

export interface ConnectorOptions extends ToolServerOptions, TurnLimits, AgentOptions {
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly models: ModelSettings;
  /** The two kinds of call that stay inside Belay. The worker makes them, since they need its database. */
  readonly prepareChild: (
    target: Extract<CallTarget, { kind: 'workflow' }>,
    caller: CallingRun,
    signal: AbortSignal,
  ) => ReturnType<Connector['prepare']>;
  readonly offerChild: ToolSources['offerChild'];
  readonly prepareSkill: (skill: string, caller: CallingRun) => PreparedCall;
}

export abstract class Connectors extends Connector implements ToolDirectory {
  abstract listTools(
    server: string,
    namespace: string,
    wanted?: readonly string[],
    user?: string,
  ): Promise<ServerTools>;
  abstract requestContent(request: ContentRequest): Promise<ContentReply>;
  /** Gives the calls that this worker makes for other workers this long to finish, and takes no more. */
  abstract drain(ms: number): Promise<void>;
  /** Interrupts the calls in flight, and resolves once every server process is gone. */
  abstract close(): Promise<void>;
}

/** `prepare` is the one place that tells the kinds of call apart. Nothing is started or contacted until a call needs it. */
export function createConnectors(options: ConnectorOptions): Connectors {
  const deadlines = new Deadlines();
  const models = { settings: options.models, resultBytes: options.resultBytes, deadlines, client: new HttpClient() };
  const tools = new ToolServers(options, createAgentServer(models), deadlines);
  const missingModelSetup = missingModelCheck(options);
  const services = createServices(options, tools, deadlines);
  const peers = new Agents(options, deadlines);
  const withServiceGates = (target: CallTarget, preparing: ReturnType<Connector['prepare']>) => {
    const gate = gateOfServices(options.services, target);
    return gate ? preparing.then((call) => (call.kind === 'prepared' ? withSettings(call, gate) : call)) : preparing;
  };
  return {
    missingSetup: (caller) => tools.missingSetup(caller) ?? missingModelSetup(caller.plan),
    prepare(target, caller, signal) {
      switch (target.kind) {
        case 'tool':
          return withServiceGates(target, tools.prepare(target, caller, signal));
        case 'tool_lookup':
          return Promise.resolve(prepareToolLookup(tools, options.servers, caller));
        case 'service':
          return withServiceGates(target, services.prepare(target, caller, signal));
        case 'a2a':
        case 'handoff':
          return peers.prepare(target, caller);
        case 'search': {
          const root = workspaceOf(options.workspace, caller.namespace);
          return Promise.resolve(prepareSearch(root, options.resultBytes, deadlines));
        }
        case 'model':
          return Promise.resolve(prepareTurn(models, options, { ...options, tools, peers, caller }));
        case 'moderation':
          return Promise.resolve(prepareModeration(models));
        case 'skill':
          return Promise.resolve(options.prepareSkill(target.skill, caller));
        case 'workflow':
          return options.prepareChild(target, caller, signal);
      }
    },
    routesOf: (server) => tools.routesOf(server),
    release: (caller) => tools.release(caller),
    listTools: (server, namespace, wanted, user) =>
      server.startsWith(CARD_PREFIX)
        ? peers.profile(server.slice(CARD_PREFIX.length), namespace)
        : ((options.servers.has(server) ? undefined : services.listModule(server, namespace)) ??
          tools.listTools(server, namespace, wanted, user)),
    requestContent: (request) => tools.requestContent(request),
    drain: (ms) => tools.drain(ms),
    async close() {
      deadlines.close();
      peers.close();
      models.client.close();
      await Promise.all([services.close(), tools.close()]);
    },
  };
}
