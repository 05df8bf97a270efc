/** A person who changes a call's arguments, or gives its result, stands in for code. What they type must fit the tool. */
import type { TypedValue } from '@belay/engine';
import {
  isJsonObject,
  type Json,
  type JsonObject,
  schemaFault,
  schemaProblems,
  withoutArguments,
} from '@belay/workflow-model';
import type { ToolSchemas } from '../ports/connector.ts';
import { BRIEF_WAIT_MS, type LiveCatalog } from '../tools/live-catalog.ts';
import type { WorkItem } from './item-view.ts';

/** What an answer to a call's work item gives in the tool's terms, if anything. */
export function typedValueOf({ kind, data }: WorkItem, answer: Json): TypedValue | undefined {
  if (!isJsonObject(answer) || !isJsonObject(data) || !isJsonObject(data.arguments)) return undefined;
  if (!('tool' in data || 'method' in data)) return undefined;
  if (kind === 'unknown_outcome' && answer.resolution === 'result') return { result: answer.result ?? null };
  const isEdit = kind === 'approval' && answer.approved === true;
  return isEdit && isJsonObject(answer.arguments) ? { arguments: answer.arguments, before: data.arguments } : undefined;
}

/** Undefined if this process cannot learn them: the server is down, or the workflow defines it. */
export async function schemasOf(
  { data }: WorkItem,
  namespace: string,
  catalog: LiveCatalog,
): Promise<ToolSchemas | undefined> {
  const { server, tool, service, method }: JsonObject = isJsonObject(data) ? data : {};
  const binding = typeof service === 'string' ? catalog.services(namespace).get(service) : undefined;
  const name = binding ? binding.server : (server ?? service);
  // An HTTP service or a module has no schemas.
  if (typeof name !== 'string') return {};
  if (!catalog.serverNames(namespace).includes(name)) return undefined;
  const listing = await catalog.server(namespace, name, { fresh: true, waitMs: BRIEF_WAIT_MS });
  return listing.status === 'up' ? listing.tools.find((known) => known.name === (tool ?? method)) : undefined;
}

/** How the value fails the tool's schema. A schema that cannot be used is left to the tool's own server. */
export function schemaMismatchOf(typed: TypedValue, schemas: ToolSchemas): string | undefined {
  const { inputSchema, outputSchema, suppliedArguments = [] } = schemas;
  const schema = 'result' in typed ? outputSchema : inputSchema;
  if (!schema || schemaFault(schema) !== undefined) return undefined;
  if ('result' in typed) return schemaProblems(schema, typed.result, 'result').join('; ') || undefined;

  const problemsOf = (values: JsonObject) => {
    const own = Object.entries(values).filter(([name]) => !suppliedArguments.includes(name));
    return schemaProblems(withoutArguments(schema, suppliedArguments), Object.fromEntries(own), 'arguments');
  };
  // A variable is shown as it was written, and only its value has to fit.
  const excused = JSON.stringify(typed.before).includes('${env:') ? problemsOf(typed.before) : [];
  const problems = problemsOf(typed.arguments).filter((problem) => !excused.includes(problem));
  return problems.join('; ') || undefined;
}
