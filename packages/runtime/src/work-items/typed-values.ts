/**
 * When a person edits a call's arguments or supplies its result, the value must fit the tool's schema. This file checks
 * that.
 */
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

/** The edited arguments or the supplied result in an answer to a tool call's work item, if it has either. */
export function typedValueOf({ kind, data }: WorkItem, answer: Json): TypedValue | undefined {
  if (!isJsonObject(answer) || !isJsonObject(data) || !isJsonObject(data.arguments)) return undefined;
  if (!('tool' in data || 'method' in data)) return undefined;
  if (kind === 'unknown_outcome' && answer.resolution === 'result') return { result: answer.result ?? null };
  const isEdit = kind === 'approval' && answer.approved === true;
  return isEdit && isJsonObject(answer.arguments) ? { arguments: answer.arguments, before: data.arguments } : undefined;
}

/**
 * The schemas of the item's tool. Undefined if this process cannot get them, as when the server is down or is defined
 * in the workflow.
 */
export async function schemasOf(
  { data }: WorkItem,
  namespace: string,
  catalog: LiveCatalog,
): Promise<ToolSchemas | undefined> {
  const { server, tool, service, method }: JsonObject = isJsonObject(data) ? data : {};
  const binding = typeof service === 'string' ? catalog.services(namespace).get(service) : undefined;
  const name = binding ? binding.server : (server ?? service);
  // A module, or an HTTP service that takes any method, has no schemas.
  if (typeof name !== 'string') return {};
  if (!catalog.serverNames(namespace).includes(name)) return undefined;
  const wanted = [tool ?? method].filter((called) => typeof called === 'string');
  const listing = await catalog.server(namespace, name, { fresh: true, waitMs: BRIEF_WAIT_MS, wanted });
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
  // Arguments are shown with `${env:NAME}` unexpanded, which may not fit the schema. So problems that the original
  // arguments had too are ignored.
  const excused = JSON.stringify(typed.before).includes('${env:') ? problemsOf(typed.before) : [];
  const problems = problemsOf(typed.arguments).filter((problem) => !excused.includes(problem));
  return problems.join('; ') || undefined;
}
