import type { Unprepared } from '@belay/runtime';
import { suggest } from '@belay/workflow-model';

const MOST_NAMES = 20;

export function unknownServer(server: string, namespace: string, known: readonly string[]): Unprepared {
  const problem = `There is no server "${server}" for the namespace "${namespace}".`;
  const remedy = 'Servers and their namespaces are set under mcp_servers in belay.yaml.';
  return { kind: 'refused', code: 'unknown_server', message: `${problem} ${choices(server, known)} ${remedy}` };
}

export function unknownTool(server: string, tool: string, known: readonly string[]): Unprepared {
  const message = `The server "${server}" has no tool "${tool}". ${choices(tool, known)}`;
  return { kind: 'refused', code: 'unknown_tool', message };
}

export function unknownService(service: string, namespace: string, known: readonly string[]): Unprepared {
  const problem = `There is no service or server "${service}" for the namespace "${namespace}".`;
  const remedy = 'Services and their namespaces are set under services in belay.yaml.';
  return { kind: 'refused', code: 'unknown_service', message: `${problem} ${choices(service, known)} ${remedy}` };
}

export function unknownFunction(service: string, method: string, known: readonly string[]): Unprepared {
  const near = suggest(method, known);
  const problem = `The module of the service "${service}" exports no function "${method}".`;
  const message = `${problem} ${near === undefined ? '' : `Did you mean "${near}"? `}${listOf(known)}`;
  return { kind: 'refused', code: 'unknown_method', message };
}

function choices(name: string, known: readonly string[]): string {
  const near = suggest(name, known);
  return near === undefined ? listOf(known) : `Did you mean "${near}"?`;
}

function listOf(known: readonly string[]): string {
  if (known.length === 0) return 'There are none.';
  const more = known.length > MOST_NAMES ? ` and ${known.length - MOST_NAMES} more` : '';
  return `Choose from: ${known.slice(0, MOST_NAMES).join(', ')}${more}.`;
}
