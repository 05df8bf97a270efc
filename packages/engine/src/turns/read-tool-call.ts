import { asText, isJsonObject, type Json, schemaFault, schemaProblems, type ToolCall } from '@belay/workflow-model';
import { excerpt } from './excerpt.ts';
import type { OfferedTool } from './offered-tools.ts';

const LONGEST_QUOTE = 200;

export function readToolCall(
  call: Pick<ToolCall, 'id' | 'name' | 'arguments'>,
  toolbox: ReadonlyMap<string, OfferedTool>,
): ToolCall {
  const base = { ...call, choice: null, transfer_to: null, problem: null };
  const tool = toolbox.get(call.name);
  if (tool === undefined) {
    const known = toolbox.size === 0 ? 'You have no tools.' : `The tools are: ${[...toolbox.keys()].join(', ')}.`;
    return { ...base, problem: `There is no tool "${call.name}". ${known}` };
  }
  if (tool.transferTo !== null) return { ...base, transfer_to: tool.transferTo };
  // Some models write null for no arguments.
  const args = call.arguments ?? {};
  const problem = argumentProblem(args, tool);
  if (problem !== undefined) return { ...base, problem: `The tool "${call.name}" was not called: ${problem}.` };
  return { ...base, arguments: args, choice: tool.choice, ...(tool.route !== undefined && { route: tool.route }) };
}

function argumentProblem(args: Json, { schema }: OfferedTool): string | undefined {
  if (!isJsonObject(args))
    return `its arguments must be one JSON object, and were ${excerpt(asText(args), LONGEST_QUOTE)}`;
  // A server checks for itself what Belay cannot, such as a pattern that looks ahead.
  if (schemaFault(schema) !== undefined) return undefined;
  return schemaProblems(schema, args, 'arguments').join('; ') || undefined;
}
