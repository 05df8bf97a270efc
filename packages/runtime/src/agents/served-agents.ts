import { BelayError } from '@belay/workflow-model';
import { z } from 'zod';
import { admits, hasScope, type Principal, requireScope } from '../access/principal.ts';
import type { AgentSettings } from '../ports/operator-settings.ts';
import { type AgentCards, type AgentProfile } from '../ports/tools.ts';
import type { CallableWorkflow, CallableWorkflows } from '../workflows/callable-workflows.ts';

const LISTING_WAIT_MS = 3000;
const CARD_WAIT_MS = 20_000;

export const agentListingSchema = z
  .object({
    name: z.string().describe("Its name under a2a_agents, or the workflow's id."),
    kind: z.enum(['agent', 'workflow']),
    description: z.string(),
    url: z.string().describe('Its address at Belay. Its card is at .well-known/agent-card.json under that.'),
    skills: z
      .array(
        z.object({ id: z.string(), name: z.string(), description: z.string(), tags: z.array(z.string()).readonly() }),
      )
      .readonly(),
    roles: z
      .array(z.string())
      .readonly()
      .nullable()
      .optional()
      .describe('With `details=true`. A key needs one of them. Null if any key with the run scope will do.'),
    error: z.string().optional().describe("Why the agent's card cannot be read just now."),
  })
  .meta({ id: 'Agent' });

export type AgentListing = z.infer<typeof agentListingSchema>;

/** An agent with an address of its own under `/a2a`. */
export type ServedAgent =
  | { readonly kind: 'agent'; readonly name: string }
  | { readonly kind: 'workflow'; readonly name: string; readonly workflow: CallableWorkflow };

/** Its address under `/a2a/`. Its tasks are stored under this too. */
export function pathOfAgent({ kind, name }: ServedAgent): string {
  return `${kind}s/${encodeURIComponent(name)}`;
}

/** The exposed remote agents and the registered workflows, and who may use each. */
export class ServedAgents {
  readonly #agents: ReadonlyMap<string, AgentSettings>;
  readonly #callables: CallableWorkflows;
  readonly #cards: AgentCards;
  readonly #publicUrl: () => string;

  constructor(
    agents: ReadonlyMap<string, AgentSettings>,
    callables: CallableWorkflows,
    cards: AgentCards,
    publicUrl: () => string,
  ) {
    this.#agents = agents;
    this.#callables = callables;
    this.#cards = cards;
    this.#publicUrl = publicUrl;
  }

  /** Throws unless the caller may use it. An agent that is not exposed to the namespace does not exist for it. */
  async find(principal: Principal, kind: ServedAgent['kind'], name: string): Promise<ServedAgent> {
    requireScope(principal, 'run');
    if (kind === 'workflow') return { kind, name, workflow: await this.#callables.get(principal, name) };
    const settings = this.#agents.get(name);
    if (!settings?.expose || !admits(settings, principal.namespace))
      throw new BelayError(
        'not_found',
        `There is no agent named ${JSON.stringify(name.slice(0, 100))}. See belay agents.`,
      );
    if (hasRoleFor(principal, settings)) return { kind, name };
    throw new BelayError('forbidden', `The key "${principal.name}" has no role that may use the agent "${name}".`);
  }

  /** `withRoles` says who may use each, and shows an admin all that are exposed to the namespace. */
  async list(principal: Principal, withRoles = false): Promise<AgentListing[]> {
    requireScope(principal, 'read', 'run');
    if (!hasScope(principal, 'run')) return [];
    const seesAll = withRoles && hasScope(principal, 'admin');
    const remote = [...this.#agents]
      .filter(([, settings]) => settings.expose && admits(settings, principal.namespace))
      .filter(([, settings]) => seesAll || hasRoleFor(principal, settings))
      .map(([name]): ServedAgent => ({ kind: 'agent', name }));
    // A listing shows no more of a workflow than its card, which the run scope may read.
    const workflows = await this.#callables.all({ ...principal, scopes: ['read'] });
    const own = workflows.map((workflow): ServedAgent => ({ kind: 'workflow', name: workflow.id, workflow }));
    const listed = await Promise.all([...remote, ...own].map((agent) => this.#listing(principal, agent)));
    if (!withRoles) return listed;
    const rolesOf = ({ kind, name }: AgentListing) => (kind === 'agent' ? this.#agents.get(name)?.expose?.roles : null);
    return listed.map((agent) => ({ ...agent, roles: rolesOf(agent) ?? null }));
  }

  urlOf(agent: ServedAgent): string {
    return `${this.#publicUrl()}/a2a/${pathOfAgent(agent)}`;
  }

  /** What its card says of it. It throws `server_down` if a remote card cannot be read. */
  async profile({ namespace }: Principal, agent: ServedAgent, waitMs = CARD_WAIT_MS): Promise<AgentProfile> {
    if (agent.kind === 'workflow') return profileOf(agent.workflow);
    const late = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => late.resolve(undefined), waitMs);
    const asking = this.#cards.read(agent.name, namespace);
    const answer = await Promise.race([asking, late.promise]).finally(() => clearTimeout(timer));
    if (answer?.status === 'up' && answer.profile) return answer.profile;
    const silence = `The agent "${agent.name}" did not give its card within ${waitMs / 1000} seconds.`;
    throw new BelayError('server_down', answer?.status === 'down' ? answer.message : silence);
  }

  async #listing(principal: Principal, agent: ServedAgent): Promise<AgentListing> {
    const [{ name, kind }, url] = [agent, this.urlOf(agent)];
    try {
      const { description, skills } = await this.profile(principal, agent, LISTING_WAIT_MS);
      const brief = skills.map((skill) => ({
        id: skill.id,
        name: skill.name,
        description: skill.description,
        tags: skill.tags,
      }));
      return { name, kind, description, url, skills: brief };
    } catch (error) {
      if (!(error instanceof BelayError)) throw error;
      return { name, kind, description: '', url, skills: [], error: error.message };
    }
  }
}

function hasRoleFor({ roles }: Principal, { expose }: AgentSettings): boolean {
  return expose !== undefined && (expose.roles?.some((role) => roles.includes(role)) ?? true);
}

function profileOf({ id, name, description: written, revision }: CallableWorkflow): AgentProfile {
  const description = written ?? `Runs the workflow ${JSON.stringify(name)}.`;
  const modes = ['text/plain', 'application/json'];
  return {
    name,
    description,
    version: String(revision),
    defaultInputModes: [...modes, '*/*'],
    defaultOutputModes: modes,
    skills: [{ id, name, description, tags: ['workflow'] }],
  };
}
