import type { Expression } from '../../../plan/expression.ts';
import type { CallBlock } from '../../../plan/plan.ts';
import type { JsonObject } from '../../../values/json.ts';
import type { GuideTool } from '../tools.ts';

/** One of a guide's tools as an assistant is offered it, with where it was found. */
export interface ServedTool extends GuideTool {
  readonly server: string;
  /** Its name on that server. */
  readonly tool: string;
  readonly description: string;
  /** Without the arguments that Belay fills in. */
  readonly inputSchema: JsonObject;
}

/** A call that an assistant asks for, outside any job. Its step has the name that the guide uses. */
export function guideCall({ name, server, tool, gated, dangerous }: ServedTool, values: Expression): CallBlock {
  return {
    kind: 'call',
    id: 'call',
    step: name,
    target: { kind: 'tool', server, tool, ...(dangerous && { dangerous }) },
    arguments: values,
    options: { ...(gated && { requiresApproval: true }), ...(dangerous && { repeatable: false }) },
  };
}
