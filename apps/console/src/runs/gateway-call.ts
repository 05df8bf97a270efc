import type { RunSummary } from '@belay/client';
import { agentPage, toolsetPage } from '../gateway/addresses.ts';

const TOOLSET_PREFIX = 'toolset:';
export const AGENT_PREFIX = 'a2a/agents/';

/** A run that is one call through a toolset, or one task for an exposed agent. Nobody wrote a workflow for it. */
export interface GatewayCall {
  readonly kind: 'Toolset' | 'Agent';
  readonly noun: 'call' | 'task';
  readonly name: string;
  /** The tool's name, or "Task for NAME". */
  readonly title: string;
  /** The toolset's or the agent's page. */
  readonly page: string;
  /** Its labels, without those that the fields above repeat. */
  readonly labels: RunSummary['labels'];
}

/** A workflow that is sent with a run can copy a call's id, but the server refuses it a call's two labels. */
export function gatewayCallOf(run: Pick<RunSummary, 'workflow_id' | 'revision' | 'labels'>): GatewayCall | undefined {
  const { workflow_id: id, revision, labels } = run;
  if (revision !== null) return undefined;
  const { toolset, tool, ...others } = labels;
  if (toolset && tool && id === TOOLSET_PREFIX + toolset)
    return { kind: 'Toolset', noun: 'call', name: toolset, title: tool, page: toolsetPage(toolset), labels: others };
  if (!id.startsWith(AGENT_PREFIX)) return undefined;
  const name = id.slice(AGENT_PREFIX.length);
  const { agent: _, ...rest } = labels;
  const page = agentPage({ kind: 'agent', name });
  return { kind: 'Agent', noun: 'task', name, title: `Task for ${name}`, page, labels: rest };
}

/** For the id of a workflow that is not registered. */
export function describeWorkflowId(id: string): string {
  if (id.startsWith(TOOLSET_PREFIX)) return `Toolset ${id.slice(TOOLSET_PREFIX.length)}`;
  return id.startsWith(AGENT_PREFIX) ? `Agent ${id.slice(AGENT_PREFIX.length)}` : id;
}

/** Such as "Toolset support, called by sam". */
export function describeCall({ kind, name }: GatewayCall, caller: string): string {
  return `${kind} ${name}, called by ${caller}`;
}
