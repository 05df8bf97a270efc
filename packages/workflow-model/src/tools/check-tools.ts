import { type Findings, type Problem, Report } from '../diagnostics/report.ts';
import { didYouMean, suggest } from '../diagnostics/suggest.ts';
import { listNames, quote } from '../diagnostics/wording.ts';
import type { Expression } from '../plan/expression.ts';
import type { Plan } from '../plan/plan.ts';
import { isJsonList, isJsonObject } from '../values/json.ts';
import type { CatalogServer, ToolCatalog } from './catalog.ts';
import { reportToolNames } from './check-tool-names.ts';
import { listToolUses, NO_SERVICES, type ServiceBindings, siteOf, type ToolUse } from './tool-uses.ts';

/** Checks a plan's servers, tools and required arguments. It needs no document, so a cached plan can be checked again. */
export function checkTools(
  plan: Plan,
  catalog: ToolCatalog,
  file?: string,
  services?: ServiceBindings,
  strict?: boolean,
): Findings {
  const report = new Report(file);
  reportTools(report, plan, catalog, services, strict);
  return report.findings();
}

export function reportTools(
  report: Report,
  plan: Plan,
  catalog: ToolCatalog,
  services = NO_SERVICES,
  strict = false,
): void {
  reportToolNames(report, plan.toolNames ?? [], catalog, strict);
  const warned = new Set<string>();
  const inline = new Set(plan.servers?.map(({ name }) => name));
  for (const use of listToolUses(plan, services)) {
    if (report.isFull()) return;
    const { sites, server: name } = use;
    const server = catalog.get(name);
    if (server === undefined) {
      if (inline.has(name)) continue;
      report.error(sites.server, explainUnknown(use, [...catalog.keys(), ...inline], services));
    } else if (server.status === 'up') {
      checkCall(report, use, server);
    } else if (server.status === 'down' && !warned.has(name)) {
      warned.add(name);
      report.warn(sites.server, {
        code: 'server_down',
        message: `The server ${quote(name)} cannot be reached, so its tools were not checked: ${server.message}`,
        hint: 'Start it, or check its entry in belay.yaml.',
      });
    }
  }
}

function explainUnknown({ target, server }: ToolUse, servers: string[], services: ServiceBindings): Problem {
  if (target.kind === 'service' && !services.has(target.service)) {
    const near = didYouMean(server, [...services.keys(), ...servers]);
    const how =
      'Bind it under services in belay.yaml, or add an MCP server of that name under mcp_servers. If it is there, check its namespaces.';
    return {
      code: 'unknown_service',
      message: `Unknown service ${quote(server)}.`,
      hint: near ? `${near} ${how}` : how,
    };
  }
  const known = servers.length > 0 ? ` The servers are ${listNames(servers)}.` : '';
  const through = target.kind === 'service' ? `, to which the service ${quote(target.service)} is bound` : '';
  return {
    code: 'unknown_server',
    message: `Unknown MCP server ${quote(server)}${through}.`,
    hint:
      didYouMean(server, servers) ?? `Add it under mcp_servers in belay.yaml, or check its namespaces there.${known}`,
  };
}

function checkCall(
  report: Report,
  { call, isProbe, sites, server, tool: name }: ToolUse,
  { tools, leftOut }: Extract<CatalogServer, { status: 'up' }>,
): void {
  if (name === null) return;
  const tool = tools.find((candidate) => candidate.name === name);
  if (tool === undefined) {
    const names = tools.map((candidate) => candidate.name);
    report.error(sites.tool, {
      code: 'unknown_tool',
      message: `The server ${quote(server)} has no tool ${quote(name)}.`,
      hint:
        leftOut?.find((left) => left.name === name)?.message ??
        didYouMean(name, names) ??
        (names.length > 0 ? `Its tools are ${listNames(names)}.` : 'It has no tools.'),
    });
    return;
  }
  // Annotations can change by the time of the call, so only a lock makes this an error.
  if (isProbe && tool.isRepeatable === false) report.warn(sites.tool, explainUnsafeProbe(server, name));
  if (!call) return;
  const { required, properties } = tool.inputSchema;
  const given = argumentNames(call.arguments);
  if (given === undefined || !isJsonList(required)) return;
  for (const wanted of required) {
    if (typeof wanted !== 'string' || given.includes(wanted) || tool.suppliedArguments?.includes(wanted)) continue;
    const strays = given.filter((key) => !isJsonObject(properties) || !Object.hasOwn(properties, key));
    report.error(siteOf(call, 'arguments'), explainMissing(call.step, name, wanted, strays));
  }
}

export function explainUnsafeProbe(server: string, tool: string): Problem {
  return {
    code: 'unsafe_probe',
    message: `The probe ${quote(`${server}.${tool}`)} is not repeatable, so it would never be called.`,
    hint: 'If it only reads, give it "repeatable: true" in belay.yaml. Otherwise choose another tool.',
  };
}

/** The problem for a missing argument. `strays` are the given arguments, one of which may be a typo of it. */
export function explainMissing(step: string, tool: string, wanted: string, strays: readonly string[]): Problem {
  const slip = suggest(wanted, strays);
  return {
    code: 'missing_argument',
    message: `${quote(step)} lacks the argument ${quote(wanted)}, which the tool ${quote(tool)} requires.`,
    hint: slip === undefined ? 'Add it to the arguments.' : `Did you mean ${quote(wanted)} instead of ${quote(slip)}?`,
  };
}

/** Undefined when the names are known only once the run evaluates them. */
function argumentNames(values: Expression): readonly string[] | undefined {
  if (values.kind === 'object') return values.fields.map(([key]) => key);
  return values.kind === 'literal' && isJsonObject(values.value) ? Object.keys(values.value) : undefined;
}
