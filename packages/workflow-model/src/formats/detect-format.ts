import type { Problem } from '../diagnostics/report.ts';
import { kindOf } from '../diagnostics/wording.ts';
import type { Plan } from '../plan/plan.ts';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';

const FORMATS_HINT =
  'A workflow is a mapping with "name" and a "steps" list, "nodes" and "edges", or a guide\'s "jobs".';

/** The format that a document's content shows, or why it is no workflow. */
export function detectFormat(value: Json): Plan['format'] | Problem {
  if (!isJsonObject(value)) {
    return refuse(value === null ? 'The document is empty.' : `The document is ${kindOf(value)}, not a workflow.`);
  }
  if (isJsonList(value.nodes) && value.nodes.some(isAgentNode)) {
    return refuse('This is a graph of agents (its nodes have "node_id"), not a workflow of tool calls.');
  }
  if ('nodes' in value) return 'graph';
  if (isJsonList(value.steps)) return 'steps';
  if ('parameters' in value && !('jobs' in value)) {
    return refuse('This is a tool definition (it has "parameters" and no "jobs"), not a workflow.');
  }
  // With edges it can only be a graph whose "nodes" is misspelled or missing.
  if ('edges' in value) return 'graph';
  if ('cases' in value && ('workflow' in value || 'source' in value))
    return { ...refuse('This is a test file, not a workflow.'), hint: 'Run it with belay test.' };
  if ('name' in value) return 'guide';
  if ('mcpServers' in value || 'mcp_servers' in value) return refuse('This is a settings file, not a workflow.');
  if (isJsonObject(value.workflow)) return refuse('This is a request that holds a workflow under "workflow".');
  return refuse('This is not a workflow: it has no "nodes", "steps" or "name".');
}

function isAgentNode(node: Json): boolean {
  return isJsonObject(node) && 'node_id' in node && !('id' in node);
}

function refuse(message: string): Problem {
  return { code: 'not_a_workflow', message, hint: FORMATS_HINT };
}
