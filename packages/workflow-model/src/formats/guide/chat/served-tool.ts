import type { CallBlock } from '../../../plan/blocks.ts';
import type { Expression } from '../../../plan/expression.ts';
import type { JsonObject } from '../../../values/json.ts';
import type { Guide } from '../guide.ts';
import { renderGuidePrompt } from '../render.ts';
import type { GuideTool } from '../tools.ts';

/** One of a guide's tools as it is offered to an assistant, with the server on which it was found. */
export interface ServedTool extends GuideTool {
  readonly server: string;
  /** Its name on that server. */
  readonly tool: string;
  readonly description: string;
  /** Without the arguments that Belay fills in. */
  readonly inputSchema: JsonObject;
  /** Its server lacks a consent, so the description and the schema are stand-ins. */
  readonly isUnlisted?: true;
}

export type OfferedTool = Pick<ServedTool, 'name' | 'description' | 'inputSchema' | 'dangerous'>;

/** What a model is told of a guide's tools, in a chat and over MCP alike. */
export function offerTools(guide: Guide, tools: readonly ServedTool[]): OfferedTool[] {
  const { guidanceTool } = renderGuidePrompt(guide);
  const offered = tools.map((tool) => {
    const { name, description, inputSchema, dangerous } = tool;
    return { name, description: [description, ...notesOn(tool)].filter(Boolean).join('\n\n'), inputSchema, dangerous };
  });
  return guidanceTool ? [...offered, { ...guidanceTool, dangerous: false }] : offered;
}

/** What follows a tool's own description. */
export function notesOn({ dangerous, gated }: ServedTool): string[] {
  return [
    ...(dangerous ? ['The guide marks it as dangerous.'] : []),
    ...(gated ? ["Each call waits for a person's approval."] : []),
  ];
}

/** A call that an assistant asks for, outside any job. Its step and its path have the guide's name for the tool. */
export function guideCall(
  { name, server, tool, gated, approvals, dangerous }: ServedTool,
  values: Expression,
): CallBlock {
  return {
    kind: 'call',
    id: name,
    step: name,
    target: { kind: 'tool', server, tool, ...(dangerous && { dangerous }) },
    arguments: values,
    options: {
      ...(gated && { requiresApproval: true }),
      ...(approvals && { approvals }),
      ...(dangerous && { repeatable: false }),
    },
  };
}
