import { matchesPattern } from '@belay/engine';
import {
  BRIEF_WAIT_MS,
  type CallableWorkflow,
  CallableWorkflows,
  LiveCatalog,
  type Principal,
  ServedAgents,
  type ToolDescription,
  takesAnyMethod,
  userOf,
  within,
} from '@belay/runtime';
import { reachesInto, Settings, type ToolsetSettings } from '@belay/settings';
import { BelayError, type CallTarget, type Plan, planToolCall, withoutArguments } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import type { ListWatcher } from '../mcp/transport/list-changes.ts';
import { Logins } from '../oauth/logins.ts';
import { withCard } from './agent-card.ts';
import { ServerContent } from './server-content.ts';
import { Subscriptions } from './subscriptions.ts';
import { mayBelongTo, nameFor } from './tool-names.ts';

/** A server that hangs is left out after this long, well before a client gives up on the whole list. */
const LIST_WAIT_MS = 10_000;

const MESSAGE_SCHEMA = {
  type: 'object',
  properties: {
    message: { type: 'string', description: 'What to ask or tell the agent.' },
    input: { type: 'object', description: 'Data to send with the message.' },
    skill: { type: 'string', description: "The id of one of the agent's skills." },
  },
  required: ['message'],
  additionalProperties: false,
};

export type ToolsetTool = {
  /** As clients see it, under its name in the toolset. */
  readonly listed: ToolDescription;
  /** Its name in patterns, such as `crm.find`. */
  readonly qualified: string;
  readonly target: CallTarget;
  /** belay.yaml asks for an approval of every call. */
  readonly gated: boolean;
  readonly isRepeatable: boolean;
} & ({ readonly plan: Plan } | { readonly workflow: CallableWorkflow });

type ByName = ReadonlyMap<string, ToolsetTool>;

const CONNECT_TOOL = 'connect_account';

class LacksConsent extends BelayError {
  readonly holder: string;

  constructor(holder: string) {
    super('server_down', `"${holder}" lacks a consent, so the call was not made. List the tools again.`);
    this.holder = holder;
  }
}

/** What follows from a toolset's settings alone. */
interface Contents {
  /** The servers and services that its patterns reach into. */
  readonly holders: readonly string[];
  readonly agents: ByName;
  readonly hasWorkflows: boolean;
  /** Each holder's tools, with the listing that they were made from. */
  readonly latest: Map<string, { readonly listing: object; readonly tools: ByName }>;
}

/** Finds the tools of a toolset: those of servers and services, A2A agents, and workflows. */
@Injectable()
export class ToolsetTools {
  readonly #contents = new Map<ToolsetSettings, Contents>();

  constructor(
    private readonly settings: Settings,
    private readonly catalog: LiveCatalog,
    private readonly callables: CallableWorkflows,
    private readonly served: ServedAgents,
    private readonly logins: Logins,
    readonly content: ServerContent,
    readonly subscriptions: Subscriptions,
  ) {}

  /** With `fresh`, each server is asked again. One that is down or slow is left out. */
  async list(principal: Principal, toolset: ToolsetSettings, fresh: boolean): Promise<ToolsetTool[]> {
    const { tools, unconnected } = await this.survey(principal, toolset, fresh);
    return [...tools, ...unconnected.map((holder) => this.#connectTool(toolset, holder))];
  }

  /** The same, with the names of the servers that are left out. */
  async survey(principal: Principal, toolset: ToolsetSettings, fresh: boolean) {
    const { holders, agents, hasWorkflows } = this.#contentsOf(toolset);
    const [described, workflows, ...held] = await Promise.all([
      Promise.all([...agents.values()].map((tool) => withCard(this.served, principal, tool))),
      hasWorkflows ? this.callables.all(asReader(principal)) : [],
      ...holders.map((holder) => this.#toolsOf(toolset, holder, fresh, principal)),
    ]);
    const found = [
      ...held.flatMap((tools) => (tools instanceof BelayError ? [] : [...tools.values()])),
      ...described,
      ...workflows.flatMap((workflow) => this.#workflowTool(toolset, workflow) ?? []),
    ];
    const unconnected = holders.filter((_, place) => held[place] instanceof LacksConsent);
    return { tools: found, unconnected, down: holders.filter((_, place) => held[place] instanceof BelayError) };
  }

  /** Gives the reason, if the tool cannot be found. Only the server that it may belong to is asked. */
  async find(principal: Principal, toolset: ToolsetSettings, name: string): Promise<ToolsetTool | BelayError> {
    const { holders, agents, hasWorkflows } = this.#contentsOf(toolset);
    const agent = agents.get(name);
    if (agent) return agent;
    if (hasWorkflows && name.startsWith('run_')) {
      const named = await this.callables.byToolName(principal, name);
      const mayBeRenamed = !named && holders.some((holder) => mayBelongTo(name, holder));
      for (const workflow of mayBeRenamed ? await this.callables.all(asReader(principal)) : named ? [named] : []) {
        const tool = this.#workflowTool(toolset, workflow);
        if (tool?.listed.name === name) return tool;
      }
    }
    let failure: BelayError | undefined;
    // The cached list may be out of date, so a tool that it lacks is looked for again in a fresh one.
    for (const fresh of [false, true]) {
      failure = undefined;
      for (const holder of holders.filter((known) => mayBelongTo(name, known))) {
        const tools = await this.#toolsOf(
          toolset,
          holder,
          fresh,
          fresh || this.#isPerUser(holder) ? principal : undefined,
        );
        if (tools instanceof BelayError) failure = tools;
        const tool = tools instanceof BelayError ? undefined : tools.get(name);
        if (tool) return tool;
      }
    }
    if (failure instanceof LacksConsent) return this.#findUnlisted(principal, toolset, name, failure);
    const hint = toolset.search ? 'Look for it with find_tools.' : 'List the tools again.';
    return failure ?? new BelayError('not_found', `There is no tool called ${JSON.stringify(name)}. ${hint}`);
  }

  /** The MCP servers of which the toolset has every tool, whatever tools they come to have. */
  wholeServers(toolset: ToolsetSettings): string[] {
    const isWhole = (name: string) =>
      toolset.tools.some((pattern) => pattern.endsWith('*') && matchesPattern(pattern, `${name}.`));
    return this.#contentsOf(toolset).holders.filter((name) => isWhole(name) && this.#isMcpServer(name));
  }

  /** Those of the servers that are included whole. A server that is down or slow is left out. */
  async instructions(toolset: ToolsetSettings): Promise<string> {
    const parts = this.wholeServers(toolset).map(async (server) => {
      const listing = await this.catalog.tools(toolset.namespace, server, { fresh: false, waitMs: BRIEF_WAIT_MS });
      if (listing.status !== 'up' || !listing.instructions) return [];
      return [
        `About the server "${server}", whose tools' names begin with ${server}__ here:\n\n${listing.instructions}`,
      ];
    });
    return (await Promise.all(parts)).flat().join('\n\n');
  }

  /** Says when the toolset's lists may have changed. */
  watcherOf(toolset: ToolsetSettings, workflows: ListWatcher): ListWatcher {
    return {
      watch: async (principal, signal, changed, stream) => {
        if (signal.aborted) return;
        const { holders, hasWorkflows } = this.#contentsOf(toolset);
        const servers = this.wholeServers(toolset);
        // With `search`, the two listed tools never change.
        const toolsChanged = () => {
          if (!toolset.search) changed('tools');
        };
        const stop = this.content.onListChanged(
          toolset.namespace,
          ({ server, list }) => {
            if (list === 'tools' && holders.some((holder) => this.#serverOf(holder) === server)) toolsChanged();
            else if (list && list !== 'tools' && servers.includes(server)) changed(list);
          },
          principal,
        );
        signal.addEventListener('abort', stop, { once: true });
        if (hasWorkflows) await workflows.watch(asReader(principal), signal, toolsChanged);
        if (stream && servers.length > 0)
          await this.subscriptions.follow(principal, { namespace: toolset.namespace, servers }, signal, stream);
      },
    };
  }

  /** Stands in a list for the tools of a server that lacks consent. `find` answers a call to it with the address to open. */
  #connectTool(toolset: ToolsetSettings, holder: string): ToolsetTool {
    const description = `The tools of "${holder}" can be listed only once your user has connected an account. This gives the address at which they do that.`;
    return this.#unlistedTool(toolset, holder, CONNECT_TOOL, description);
  }

  /** A caller that knows a tool's name may call it unlisted. The call is then held until there is a consent. */
  async #findUnlisted(principal: Principal, toolset: ToolsetSettings, name: string, lack: LacksConsent) {
    const { holder } = lack;
    if (name === this.#connectTool(toolset, holder).listed.name) {
      const url = await this.logins.addressIfLacking(principal, this.#serverOf(holder));
      const message = `Ask your user to open ${url} in a browser, to connect an account for "${holder}". Then list the tools again.`;
      return url === undefined ? lack : new BelayError('server_down', message);
    }
    const tool = this.#unlistedTool(toolset, holder, name.slice(`${holder}__`.length), '');
    return tool.listed.name === name && includes(toolset, tool.qualified) ? tool : lack;
  }

  #unlistedTool(toolset: ToolsetSettings, holder: string, tool: string, description: string): ToolsetTool {
    const [server, qualified] = [this.#serverOf(holder), `${holder}.${tool}`];
    const service = this.settings.services.get(holder);
    const rivals = this.#contentsOf(toolset).holders.filter((other) => other.length > holder.length);
    const name = nameFor(`${holder}__${tool}`, qualified, rivals);
    const target: CallTarget = service
      ? { kind: 'service', service: holder, method: tool }
      : { kind: 'tool', server, tool };
    const gated = [this.settings.servers.get(server)?.tools, service?.methods].some(
      (rules) => rules?.get(tool)?.requiresApproval,
    );
    const listed = { name, description, inputSchema: { type: 'object' } };
    return { listed, qualified, target, gated, isRepeatable: false, plan: planToolCall(toolset.name, name, target) };
  }

  #serverOf(holder: string): string {
    const service = this.settings.services.get(holder);
    return service?.kind === 'mcp' ? service.server : holder;
  }

  /** A `per_run` server may have other tools for each caller. With `caller`, it is asked for that one's. */
  async #listingOf(namespace: string, server: string, fresh: boolean, caller: Principal | undefined) {
    const user = caller && userOf(caller);
    if (!caller || !this.settings.servers.get(server)?.perRun)
      return this.catalog.tools(namespace, server, { fresh, waitMs: LIST_WAIT_MS, user });
    const own = await within(LIST_WAIT_MS, this.content.ownTools(caller, server)).catch(() => undefined);
    // The catalog then notes that the server is down, and announces it when it is back.
    return own?.status === 'up'
      ? own
      : this.catalog.tools(namespace, server, { fresh, waitMs: own ? LIST_WAIT_MS : 0, user });
  }

  #isPerUser(holder: string): boolean {
    return this.settings.servers.get(this.#serverOf(holder))?.oauth?.perUser === true;
  }

  #isMcpServer(name: string): boolean {
    const server = this.settings.servers.get(name);
    return server !== undefined && server.transport.kind !== 'rest';
  }

  #contentsOf(toolset: ToolsetSettings): Contents {
    const known = this.#contents.get(toolset);
    if (known) return known;
    const { namespace, tools: patterns } = toolset;
    const reaches = (prefix: string) => patterns.some((pattern) => reachesInto(pattern, prefix));
    const all = new Set([...this.catalog.serverNames(namespace), ...this.catalog.services(namespace).keys()]);
    const holders = [...all].filter((name) => reaches(`${name}.`));
    const agents = this.catalog
      .agents(namespace)
      .filter((agent) => includes(toolset, `a2a:${agent}`))
      .map((agent): ToolsetTool => {
        const [qualified, target] = [`a2a:${agent}`, { kind: 'a2a', agent } as const];
        const name = nameFor(`ask_${agent}`, qualified, holders);
        const description = `Sends a message to the agent ${JSON.stringify(agent)}, and gives its answer.`;
        const { requiresApproval = false, repeatable = false } = this.settings.agents.get(agent) ?? {};
        const plan = planToolCall(toolset.name, name, target);
        const listed = { name, description, inputSchema: MESSAGE_SCHEMA };
        return { listed, qualified, target, plan, gated: requiresApproval, isRepeatable: repeatable };
      });
    const contents = { holders, agents: byName(agents), hasWorkflows: reaches('workflow:'), latest: new Map() };
    this.#contents.set(toolset, contents);
    return contents;
  }

  async #toolsOf(
    toolset: ToolsetSettings,
    holder: string,
    fresh: boolean,
    caller?: Principal,
  ): Promise<ByName | BelayError> {
    const { namespace } = toolset;
    const { holders, latest } = this.#contentsOf(toolset);
    const service = this.settings.services.get(holder);
    const server = this.#serverOf(holder);
    const listing = await this.#listingOf(namespace, server, fresh, caller);
    if (listing.status === 'down' && listing.consent) return new LacksConsent(holder);
    // The reason may hold the server's address or its output, which are not for this caller.
    if (listing.status !== 'up')
      return new BelayError('server_down', `"${holder}" is down or does not answer, so the call was not made.`);
    const made = latest.get(holder);
    if (made?.listing === listing) return made.tools;

    const known = this.catalog.known(namespace);
    const entry = this.settings.servers.get(server);
    const rivals = holders.filter((other) => other.length > holder.length);
    // A service that takes any method lists only those that are declared. A pattern without a star names another.
    const undeclared = (takesAnyMethod(entry) ? toolset.tools : [])
      .filter((pattern) => pattern.startsWith(`${holder}.`) && !pattern.includes('*'))
      .map((pattern): ToolDescription => ({ name: pattern.slice(holder.length + 1), inputSchema: { type: 'object' } }));
    const tools = [...listing.tools, ...undeclared].flatMap((original): ToolsetTool[] => {
      const { name: tool, inputSchema, outputSchema, ...rest } = original;
      const qualified = `${holder}.${tool}`;
      if (!includes(toolset, qualified)) return [];
      const name = nameFor(`${holder}__${tool}`, qualified, rivals);
      const target: CallTarget = service
        ? { kind: 'service', service: holder, method: tool }
        : { kind: 'tool', server, tool };
      const listed = {
        ...rest,
        name,
        inputSchema: withoutArguments(inputSchema, known.suppliedArguments(server, tool)),
        // Clients refuse a result that misses its schema, and only an MCP server promises that it will not.
        ...(outputSchema && this.#isMcpServer(server) && { outputSchema }),
      };
      const gated = [entry?.tools, service?.methods].some((rules) => rules?.get(tool)?.requiresApproval);
      const isRepeatable = known.isRepeatable?.(server, original) === true;
      return [{ listed, qualified, target, gated, isRepeatable, plan: planToolCall(toolset.name, name, target) }];
    });
    const named = byName(tools);
    latest.set(holder, { listing, tools: named });
    return named;
  }

  #workflowTool(toolset: ToolsetSettings, workflow: CallableWorkflow): ToolsetTool | undefined {
    const { id, toolName, name: title, description, inputSchema } = workflow;
    const qualified = `workflow:${id}`;
    if (!includes(toolset, qualified)) return undefined;
    const listed = {
      name: nameFor(toolName, qualified, this.#contentsOf(toolset).holders),
      title,
      description: description ?? `Runs the workflow ${JSON.stringify(title)}.`,
      inputSchema,
    };
    const target = { kind: 'workflow', workflow: id } as const;
    return { listed, qualified, target, workflow, gated: false, isRepeatable: false };
  }
}

function includes({ tools }: ToolsetSettings, qualified: string): boolean {
  return tools.some((pattern) => matchesPattern(pattern, qualified));
}

/** The first tool of each name. */
function byName(tools: readonly ToolsetTool[]): ByName {
  const named = new Map<string, ToolsetTool>();
  for (const tool of tools) if (!named.has(tool.listed.name)) named.set(tool.listed.name, tool);
  return named;
}

/** Listing workflows needs the read scope. The caller is then shown only those that the toolset names. */
function asReader(principal: Principal): Principal {
  return { ...principal, scopes: ['read'] };
}
