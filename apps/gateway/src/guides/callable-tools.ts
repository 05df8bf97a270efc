import { BRIEF_WAIT_MS, LiveCatalog, type Principal } from '@belay/runtime';
import { Settings } from '@belay/settings';
import {
  BelayError,
  didYouMean,
  type Guide,
  type JsonObject,
  listGuideTools,
  type ServedTool,
  schemaFault,
  schemaProblems,
} from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import { findGuideTools } from './guide-tools.ts';

/** Lists a guide's tools and checks calls to them, for the guide endpoints, where each call is a run of its own. */
@Injectable()
export class CallableTools {
  constructor(
    private readonly catalog: LiveCatalog,
    private readonly settings: Settings,
  ) {}

  async list(principal: Principal, guide: Guide): Promise<ServedTool[]> {
    return (await findGuideTools(this.catalog, principal, guide)).tools.map((tool) => this.#withOwnGate(tool));
  }

  /** Refuses a call that cannot be made, before anyone is asked to approve it. */
  async check(principal: Principal, guide: Guide, name: string, values: JsonObject): Promise<ServedTool> {
    const names = listGuideTools(guide).map((tool) => tool.name);
    const only = { ...guide, mcp_tools: names.filter((known) => known === name) };
    // Try the cached tool list first. It may be out of date, so a call that fails is checked again against a fresh
    // list.
    const check = async (fresh: boolean) => {
      const { tools, missing } = await findGuideTools(this.catalog, principal, only, {
        fresh,
        waitMs: fresh ? Number.POSITIVE_INFINITY : BRIEF_WAIT_MS,
      });
      if (tools[0]) return fitting(tools[0], values);
      if (missing[0]) {
        const { code, message, hint = '' } = missing[0].problem;
        const known = code === 'unknown_tool' ? 'not_found' : 'invalid_request';
        throw new BelayError(code === 'server_down' ? code : known, `${message} ${hint}`.trim());
      }
      const hint = didYouMean(name, names) ?? 'List the tools again.';
      throw new BelayError('not_found', `The guide has no tool ${JSON.stringify(name)}. ${hint}`);
    };
    return this.#withOwnGate(await check(false).catch(() => check(true)));
  }

  /**
   * Marks the tool as gated if belay.yaml requires approval for it. The worker enforces that anyway. Knowing it here
   * lets the call be held from the start, so that a concurrent repeat joins it.
   */
  #withOwnGate(tool: ServedTool): ServedTool {
    return this.settings.servers.get(tool.server)?.tools.get(tool.tool)?.requiresApproval
      ? { ...tool, gated: true }
      : tool;
  }
}

function fitting(tool: ServedTool, values: JsonObject): ServedTool {
  const { name, inputSchema } = tool;
  const problems = schemaFault(inputSchema) ? [] : schemaProblems(inputSchema, values, 'arguments');
  if (problems.length === 0) return tool;
  throw new BelayError('invalid_input', `The call does not fit ${JSON.stringify(name)}: ${problems.join('; ')}.`);
}
