import type { CallOutcome } from '@belay/engine';
import type { CallingRun, PreparedCall, ServerSettings, ToolDescription, Unprepared } from '@belay/runtime';
import {
  completeCatalog,
  isJsonList,
  isJsonObject,
  type JsonObject,
  requiredNames,
  resolveToolName,
  schemaFault,
  type ToolListing,
  toolsMeant,
} from '@belay/workflow-model';
import type { ToolServers } from './tool-servers.ts';

type Settings = ReadonlyMap<string, ServerSettings>;

/** Finds the tools that a guide names. The result is journalled, so a run keeps to it whatever the servers do later. */
export function prepareToolLookup(tools: ToolServers, settings: Settings, caller: CallingRun): PreparedCall {
  return {
    kind: 'prepared',
    policy: { repeatable: true },
    send({ arguments: { names } }) {
      return lookUp(tools, settings, caller, isJsonList(names) ? names.filter((name) => typeof name === 'string') : []);
    },
  };
}

async function lookUp(
  tools: ToolServers,
  settings: Settings,
  caller: CallingRun,
  names: string[],
): Promise<CallOutcome> {
  const failures = new Map<string, Unprepared>();
  const unasked = new Map(tools.namesFor(caller).map((server) => [server, { status: 'unchecked' } as const]));
  const catalog = await completeCatalog(names, unasked, async (server): Promise<ToolListing<ToolDescription>> => {
    const offer = await tools.offer(server, caller, toolsMeant(names, server));
    if (offer.kind === 'offer') return { status: 'up', tools: offer.tools };
    failures.set(server, offer);
    return { status: 'down', message: offer.message };
  });
  const entries: [string, JsonObject][] = [];
  for (const name of names) {
    const found = resolveToolName(name, catalog);
    if (found.kind === 'found') {
      const { server, tool } = found;
      const supplied = settings.get(server)?.tools.get(tool.name)?.idempotencyArgument;
      entries.push([name, { server, tool: tool.name, input_schema: formSchemaOf(tool.inputSchema, supplied) }]);
      continue;
    }
    const { code, message, hint = '' } = found.problem;
    const mayPass =
      found.kind === 'undecided' && found.servers.every((server) => failures.get(server)?.kind !== 'refused');
    const reasons = found.kind === 'undecided' ? found.servers.map((server) => failures.get(server)) : [];
    const lacksConsent = reasons.find((reason) => reason?.kind === 'not_sent' && reason.consent);
    if (lacksConsent) return lacksConsent;
    return mayPass ? { kind: 'not_sent', message } : { kind: 'refused', code, message: `${message} ${hint}`.trim() };
  }
  return { kind: 'result', value: Object.fromEntries(entries) };
}

/**
 * The schema of the form that asks a person for a tool's arguments. It leaves out the argument that Belay fills in. If
 * the tool's schema is broken, no answer could fit it, so only its field names are kept.
 */
function formSchemaOf(schema: JsonObject, supplied: string | undefined): JsonObject {
  const required = requiredNames(schema).filter((name) => name !== supplied);
  const fields = Object.entries(isJsonObject(schema.properties) ? schema.properties : {}).filter(
    ([name]) => name !== supplied,
  );
  if (schemaFault(schema) === undefined) return { ...schema, properties: Object.fromEntries(fields), required };
  return { type: 'object', properties: Object.fromEntries(fields.map(([name]) => [name, {}])), required };
}
