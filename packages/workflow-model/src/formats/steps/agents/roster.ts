import type { z } from 'zod';
import type { DocumentPath, Problem, Site } from '../../../diagnostics/report.ts';
import { didYouMean } from '../../../diagnostics/suggest.ts';
import { listNames, quote } from '../../../diagnostics/wording.ts';
import { literal, mapping, variable } from '../../../expressions/build.ts';
import type { FlowBlock } from '../../../plan/blocks.ts';
import type { AgentTool } from '../../../plan/model-turn.ts';
import type { Plan, ToolOffer } from '../../../plan/plan.ts';
import type { Checking } from '../../../shape/check-shape.ts';
import type { JsonObject } from '../../../values/json.ts';
import { rulesOfGates } from '../../approval.ts';
import { Peers } from '../../peers.ts';
import { HIDDEN } from '../references.ts';
import { samplingOf } from './model-keys.ts';
import { type Entry, readEntries } from './read-entries.ts';
import { agentSchema, toolSchema } from './schema.ts';
import { AGENT_PREFIX, type Member, sizeOf, type Team, teamOf, WORKFLOW_PREFIX } from './team.ts';

/** The plan holds each definition once, in these variables, however many steps or agents use it. */
export const AGENTS = `${HIDDEN}agents`;
export const TOOLS = `${HIDDEN}tools`;
/** The agent that last asked for a transfer. */
export const TRANSFERRED_BY = `${HIDDEN}transferred_by`;

const PEER_PREFIX = 'a2a:';
/** Each step has its own copy of its team's blocks, so a short document could otherwise make a huge plan. */
const MOST_TEAM_PARTS = 2000;

type WrittenAgent = z.output<typeof agentSchema>;

/** A workflow's agents and their tools. */
export class Roster {
  readonly peers = new Peers();
  readonly #checking: Checking;
  readonly #agents: ReadonlyMap<string, Entry<WrittenAgent>>;
  readonly #definitions: ReadonlyMap<string, Entry<z.output<typeof toolSchema>>>;
  readonly #tools = new Map<string, AgentTool>();
  readonly #offers: ToolOffer[] = [];
  readonly #compiled: JsonObject;
  /** The agents that take turns. Null stands for any of them. */
  readonly #speakers = new Set<string | null>();
  readonly #anyTransfers: boolean;
  readonly #members = new Map<string, Member>();
  #teamParts = 0;

  constructor(checking: Checking, top: JsonObject) {
    this.#checking = checking;
    this.#definitions = readEntries(checking, 'tools', top.tools, toolSchema);
    this.#agents = readEntries(checking, 'agents', top.agents, agentSchema);
    this.#compiled = Object.fromEntries([...this.#agents].map(([id, entry]) => [id, this.#compileAgent(id, entry)]));
    this.#anyTransfers = [...this.#agents.keys()].some((id) => this.mayTransfer(id));
  }

  has(id: string): boolean {
    return this.#agents.has(id);
  }

  /**
   * Whether the agent can transfer to another. Here and in `speaks`, null stands for an agent that is chosen at run
   * time.
   */
  mayTransfer(id: string | null): boolean {
    return id === null ? this.#anyTransfers : Boolean(this.#agents.get(id)?.written?.handoffs?.length);
  }

  /** Records that the agent takes turns in the step at `site`, as may its sub-agents, and gives its team. */
  speaks(id: string | null, site: Site): Team {
    const alone = { workflows: new Map() };
    this.#speakers.add(id);
    if (this.#members.size === 0 || this.#teamParts > MOST_TEAM_PARTS) return alone;
    const team = teamOf(this.#members, id === null ? [...this.#members.keys()] : [id], this.#speakers);
    this.#teamParts += sizeOf(team);
    if (this.#teamParts <= MOST_TEAM_PARTS) return team;
    this.#checking.report.error(site, {
      code: 'limit_exceeded',
      message: `Over all steps, the agents have more than ${MOST_TEAM_PARTS} levels of sub-agents and workflows as tools.`,
      hint: 'Use fewer agent steps, or move some to a workflow of their own.',
    });
    return alone;
  }

  /**
   * Records a name that is not one of the workflow's own agents, and so must be an A2A agent's. A similar name of its
   * own is kept as a suggestion.
   */
  namesPeer(id: string, site: Site): void {
    this.peers.add(id, site, this.#agents.keys());
  }

  explainUnknown(id: string): Problem {
    const ids = [...this.#agents.keys()];
    const known = ids.length > 0 ? `The agents are ${listNames(ids)}.` : 'Define it under "agents".';
    return { code: 'unknown_agent', message: `There is no agent ${quote(id)}.`, hint: didYouMean(id, ids) ?? known };
  }

  get variables(): NonNullable<FlowBlock['locals']> {
    if (this.#agents.size === 0) return [];
    return [
      [AGENTS, literal(this.#compiled)],
      [TOOLS, literal(Object.fromEntries(this.#tools))],
      [TRANSFERRED_BY, literal(null)],
    ];
  }

  get needs(): Pick<Plan, 'models' | 'providerOptions' | 'offers' | 'peers'> {
    const speakers = [...this.#agents].filter(([id]) => this.#speakers.has(null) || this.#speakers.has(id));
    const models = [...new Set(speakers.flatMap(([, { written }]) => written?.model ?? null))];
    const providerOptions = speakers
      .map(([, { written }]) => written?.provider_options)
      .filter((set) => set !== undefined);
    return {
      ...(models.length > 0 && { models }),
      ...(providerOptions.length > 0 && { providerOptions }),
      ...(this.#offers.length > 0 && { offers: this.#offers }),
      ...this.peers.needs,
    };
  }

  #compileAgent(id: string, { path, written = {} }: Entry<WrittenAgent>): JsonObject {
    const { document, report } = this.#checking;
    const {
      model = null,
      instructions = null,
      max_turns = null,
      max_tokens = null,
      tools = [],
      handoffs = [],
    } = written;
    for (const [index, name] of tools.entries()) {
      if (!this.#tools.has(name) && !report.isFull()) this.#addTool(name, [...path, 'tools', index]);
    }
    this.#checkGates(tools, [...path, 'tools']);
    this.#addMember(id, tools, [...path, 'tools']);
    const transfers = new Map<string, AgentTool>();
    for (const [index, { agent_id: agent, description }] of handoffs.entries()) {
      transfers.set(agent, {
        kind: 'transfer',
        agent,
        description: description ?? `Transfer the conversation to ${agent}.`,
      });
      if (this.has(agent) || report.isFull()) continue;
      this.namesPeer(agent, document.locate([...path, 'handoffs', index, 'agent_id']));
    }
    if (instructions?.includes('$input.')) {
      const message = 'Instructions are sent as they are written, so "$input" is not filled in here.';
      report.warn(document.locate([...path, 'instructions']), {
        code: 'no_effect',
        message,
        hint: 'Put it in the step\'s "prompt".',
      });
    }
    return {
      id,
      model,
      instructions,
      max_turns,
      max_tokens,
      tools,
      transfers: [...transfers.values()],
      ...samplingOf(written),
    };
  }

  /**
   * Reports an agent that has a gated tool definition, and also the same tool under the server's own name, which would
   * bypass the approval.
   */
  #checkGates(tools: readonly string[], at: DocumentPath): void {
    const { document, report } = this.#checking;
    const places = new Map(tools.map((name, index) => [name, index]));
    for (const name of places.keys()) {
      const tool = this.#tools.get(name);
      if (tool?.kind !== 'service' || !tool.requires_approval) continue;
      const index = places.get(`${tool.service}.${tool.method}`) ?? places.get(`${tool.service}.*`);
      if (index === undefined || report.isFull()) continue;
      report.warn(document.locate([...at, index]), {
        code: 'ungated_tool',
        message: `This offers ${quote(tool.method)} without the approval that ${quote(name)} requires for it.`,
        hint: "List the server's other tools one by one, or set requires_approval for the tool in belay.yaml.",
      });
    }
  }

  /** Notes an agent's sub-agents and workflows, and reports one whose name another of its tools has. */
  #addMember(id: string, tools: readonly string[], at: DocumentPath): void {
    const { document, report } = this.#checking;
    const [agents, workflows]: [string[], [string, Site][]] = [[], []];
    const listed = new Set(tools);
    for (const [index, name] of tools.entries()) {
      const tool = this.#tools.get(name);
      if ((tool?.kind !== 'agent' && tool?.kind !== 'workflow') || report.isFull()) continue;
      const site = document.locate([...at, index]);
      if (tool.kind === 'agent') agents.push(tool.agent);
      else workflows.push([tool.workflow, site]);
      const [offered, ...others] =
        tool.kind === 'agent' ? [`ask_${tool.agent}`, PEER_PREFIX + tool.agent] : [`run_${tool.workflow}`];
      const rival = [offered, ...others].find((other) => listed.has(other));
      if (rival === undefined) continue;
      const message = `${quote(name)} and ${quote(rival)} would both be offered as ${quote(offered)}.`;
      report.error(site, { code: 'duplicate_id', message, hint: 'Rename one of them.' });
    }
    if (agents.length + workflows.length > 0) this.#members.set(id, { agents, workflows });
  }

  #addTool(name: string, at: DocumentPath): void {
    const { document, report } = this.#checking;
    const definition = this.#definitions.get(name);
    if (definition) return this.#addDefinition(name, definition);
    const site = document.locate(at);
    if (name.startsWith(PEER_PREFIX)) {
      const agent = name.slice(PEER_PREFIX.length);
      this.#tools.set(name, { kind: 'a2a', agent });
      return this.peers.add(agent, site);
    }
    if (name.startsWith(AGENT_PREFIX)) {
      const agent = name.slice(AGENT_PREFIX.length);
      if (!this.has(agent)) return report.error(site, this.explainUnknown(agent));
      const description = this.#agents.get(agent)?.written?.description ?? `Ask the agent ${agent}.`;
      return void this.#tools.set(name, { kind: 'agent', agent, description });
    }
    if (name.startsWith(WORKFLOW_PREFIX)) {
      const workflow = name.slice(WORKFLOW_PREFIX.length);
      if (workflow !== '' && !workflow.includes('*')) return void this.#tools.set(name, { kind: 'workflow', workflow });
      const hint = 'Name each workflow by its id, as in workflow:publish.';
      return report.error(site, { code: 'unknown_tool', message: `${quote(name)} names no workflow.`, hint });
    }
    const dot = name.indexOf('.');
    const [server, wanted] = [name.slice(0, dot), name.slice(dot + 1)];
    if (dot < 1 || wanted === '') {
      const agent = this.has(name) ? name : name.replace(/^ask_/, '');
      const hint =
        (this.has(agent)
          ? `To ask that agent, write ${AGENT_PREFIX}${agent}.`
          : didYouMean(name, this.#definitions.keys())) ??
        'Define it under "tools", or name a tool of an MCP server as server.tool or server.*, another agent as agent:id, a workflow as workflow:id, or an A2A agent as a2a:name.';
      return report.error(site, { code: 'unknown_tool', message: `There is no tool ${quote(name)}.`, hint });
    }
    const tool = wanted === '*' ? null : wanted;
    this.#tools.set(name, { kind: 'mcp', server, tool });
    this.#offers.push({ target: { kind: 'tool', server, tool }, sites: { server: site, tool: site } });
  }

  #addDefinition(name: string, { path, written }: Entry<z.output<typeof toolSchema>>): void {
    if (!written) return;
    const { document } = this.#checking;
    const { description = '', parameters = [], service, method, requires_approval = false } = written;
    const properties = parameters.map(
      ({ name: key, type = 'string', description: about, enum: values, items }) =>
        [
          key,
          // Some providers refuse an array whose items are not described.
          {
            type,
            ...(about && { description: about }),
            ...(values && { enum: values }),
            ...(type === 'array' && { items: items ?? {} }),
          },
        ] as const,
    );
    const required = [
      ...new Set(parameters.filter((parameter) => parameter.required).map((parameter) => parameter.name)),
    ];
    const schema = {
      type: 'object',
      properties: Object.fromEntries(properties),
      required,
      additionalProperties: false,
    };
    this.#tools.set(name, {
      kind: 'service',
      name,
      description,
      schema,
      service,
      method,
      requires_approval: requires_approval !== false,
      ...rulesOfGates(requires_approval),
    });
    const sites = { server: document.locate([...path, 'service']), tool: document.locate([...path, 'method']) };
    const target = { kind: 'service', service, method } as const;
    this.#offers.push({ target, sites });
    // A model chooses the values, so only their names are known.
    const values = mapping(Object.fromEntries(parameters.map(({ name: key }) => [key, variable(key)])));
    this.#checking.trace?.calls.push({ step: null, target, arguments: values, at: [...path, 'parameters'] });
  }
}
