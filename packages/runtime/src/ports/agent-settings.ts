import { admits } from '../access/principal.ts';

/** One of the `a2a_agents` in the operator's settings. */
export interface AgentSettings {
  /** Where its card is found, and the audience of handoff tokens. */
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Overrules what its card says, either way. */
  readonly repeatable?: boolean | undefined;
  readonly requiresApproval?: boolean | undefined;
  readonly unsentStatuses?: readonly number[] | undefined;
  readonly namespaces?: readonly string[] | undefined;
}

export function agentsFor(agents: ReadonlyMap<string, AgentSettings>, namespace: string): Map<string, AgentSettings> {
  return new Map([...agents].filter(([, agent]) => admits(agent, namespace)));
}
