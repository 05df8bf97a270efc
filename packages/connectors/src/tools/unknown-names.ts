import { didYouMean } from '@belay/workflow-model';
import type { Refusal } from '../failure.ts';

const MOST_NAMES = 20;

export function unknownServer(server: string, namespace: string, known: readonly string[]): Refusal {
  const problem = `There is no server "${server}" for the namespace "${namespace}".`;
  const remedy = 'Servers and their namespaces are set under mcp_servers in belay.yaml.';
  return { kind: 'refused', code: 'unknown_server', message: `${problem} ${choices(server, known)} ${remedy}` };
}

export function unknownTool(server: string, tool: string, known: readonly string[]): Refusal {
  const message = `The server "${server}" has no tool "${tool}". ${choices(tool, known)}`;
  return { kind: 'refused', code: 'unknown_tool', message };
}

export function unknownService(service: string, namespace: string, known: readonly string[]): Refusal {
  const problem = `There is no service or server "${service}" for the namespace "${namespace}".`;
  const remedy = 'Services and their namespaces are set under services in belay.yaml.';
  return { kind: 'refused', code: 'unknown_service', message: `${problem} ${choices(service, known)} ${remedy}` };
}

export function unknownFunction(service: string, method: string, known: readonly string[]): Refusal {
  const problem = `The module of the service "${service}" exports no function "${method}".`;
  const message = [problem, didYouMean(method, known), listOf(known)].filter(Boolean).join(' ');
  return { kind: 'refused', code: 'unknown_method', message };
}

export function unknownAgent(agent: string, known: Iterable<string>): Refusal {
  const hint = didYouMean(agent, known) ?? 'Define it under agents, or under a2a_agents in belay.yaml.';
  return { kind: 'refused', code: 'unknown_agent', message: `There is no agent "${agent}". ${hint}` };
}

function choices(name: string, known: readonly string[]): string {
  return didYouMean(name, known) ?? listOf(known);
}

function listOf(known: readonly string[]): string {
  if (known.length === 0) return 'There are none.';
  const more = known.length > MOST_NAMES ? ` and ${known.length - MOST_NAMES} more` : '';
  return `Choose from: ${known.slice(0, MOST_NAMES).join(', ')}${more}.`;
}
