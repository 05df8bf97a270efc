import { type Findings, Report, type Site, START } from '../diagnostics/report.ts';
import { didYouMean, suggest } from '../diagnostics/suggest.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import type { Expression } from '../plan/expression.ts';
import type { CallBlock, Plan } from '../plan/plan.ts';
import { listBlocks } from '../plan/walk.ts';
import { isJsonList, isJsonObject, type JsonObject } from '../values/json.ts';

export interface CatalogTool {
  readonly name: string;
  readonly inputSchema: JsonObject;
  /** The arguments that Belay fills in, which a workflow need not give. */
  readonly suppliedArguments?: readonly string[];
}

export type CatalogServer =
  | { readonly status: 'up'; readonly tools: readonly CatalogTool[] }
  | { readonly status: 'down'; readonly message: string }
  /** It exists, and nothing more is known. */
  | { readonly status: 'unchecked' };

/** Every server that a workflow may use, by name. */
export type ToolCatalog = ReadonlyMap<string, CatalogServer>;

export function serversUsed(plan: Plan): string[] {
  return [...new Set(listCalls(plan).map((call) => call.target.server))];
}

/** Checks a plan's servers, tools and required arguments. It needs no document, so a cached plan can be checked again. */
export function checkTools(plan: Plan, catalog: ToolCatalog, file?: string): Findings {
  const report = new Report(file);
  reportTools(report, plan, catalog);
  return report.findings();
}

export function reportTools(report: Report, plan: Plan, catalog: ToolCatalog): void {
  const warned = new Set<string>();
  for (const call of listCalls(plan)) {
    if (report.isFull()) return;
    const name = call.target.server;
    const server = catalog.get(name);
    if (server === undefined) {
      const known = catalog.size > 0 ? ` The servers are ${listNames([...catalog.keys()])}.` : '';
      report.error(siteOf(call, 'server'), {
        code: 'unknown_server',
        message: `Unknown MCP server ${quote(name)}.`,
        hint: didYouMean(name, catalog.keys()) ?? `Add it under mcp_servers in belay.yaml.${known}`,
      });
    } else if (server.status === 'up') {
      checkCall(report, call, server.tools);
    } else if (server.status === 'down' && !warned.has(name)) {
      warned.add(name);
      report.warn(siteOf(call, 'server'), {
        code: 'server_down',
        message: `The server ${quote(name)} cannot be reached, so its tools were not checked: ${server.message}`,
        hint: 'Start it, or check its entry in belay.yaml.',
      });
    }
  }
}

function checkCall(report: Report, call: CallBlock, tools: readonly CatalogTool[]): void {
  const { server, tool: name } = call.target;
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool === undefined) {
    const names = tools.map((candidate) => candidate.name);
    report.error(siteOf(call, 'tool'), {
      code: 'unknown_tool',
      message: `The server ${quote(server)} has no tool ${quote(name)}.`,
      hint: didYouMean(name, names) ?? (names.length > 0 ? `Its tools are ${listNames(names)}.` : 'It has no tools.'),
    });
    return;
  }
  const { required, properties } = tool.inputSchema;
  const given = argumentNames(call.arguments);
  if (given === undefined || !isJsonList(required)) return;
  for (const wanted of required) {
    if (typeof wanted !== 'string' || given.includes(wanted) || tool.suppliedArguments?.includes(wanted)) continue;
    const strays = given.filter((key) => !isJsonObject(properties) || !Object.hasOwn(properties, key));
    const slip = suggest(wanted, strays);
    report.error(siteOf(call, 'arguments'), {
      code: 'missing_argument',
      message: `${quote(call.step)} lacks the argument ${quote(wanted)}, which the tool ${quote(name)} requires.`,
      hint:
        slip === undefined ? 'Add it to the arguments.' : `Did you mean ${quote(wanted)} instead of ${quote(slip)}?`,
    });
  }
}

/** Undefined when the names are known only once the run evaluates them. */
function argumentNames(values: Expression): readonly string[] | undefined {
  if (values.kind === 'object') return values.fields.map(([key]) => key);
  return values.kind === 'literal' && isJsonObject(values.value) ? Object.keys(values.value) : undefined;
}

function listCalls(plan: Plan): CallBlock[] {
  return listBlocks(plan.root).filter((block) => block.kind === 'call');
}

function siteOf(call: CallBlock, part: 'server' | 'tool' | 'arguments'): Site {
  return call.sites?.[part] ?? { ...START, ...call.position };
}
