import { quote } from '../diagnostics/wording.ts';
import type { TracedCall, TracedRead } from '../formats/trace.ts';
import { followPath } from '../schemas/follow-path.ts';
import { admits, type Shape, typesOf } from '../schemas/shapes.ts';
import type { CatalogTool } from '../tools/catalog.ts';
import {
  type Argument,
  argumentProblems,
  listArguments,
  missingArguments,
  nameTypes,
} from '../tools/check-arguments.ts';

export interface Versions {
  readonly before: CatalogTool;
  readonly after: CatalogTool;
}

/**
 * The ways in which a tool's new schema breaks a call. Problems that the call had under the old schema too are left
 * out.
 */
export function breaksOfCall(call: TracedCall, versions: Versions): { path: Argument['path']; reason: string }[] {
  const { before, after } = versions;
  const listed = listArguments(call.arguments);
  const given = listed ?? [];
  const lacked = missingArguments(before, given);
  const lacks = listed ? 'does not give' : 'may not give';
  const missing = missingArguments(after, given)
    .filter((name) => !lacked.includes(name))
    .map((name) => ({ path: [], reason: `It ${lacks} ${quote(name)}, which is now required.` }));
  const [old, now] = [before, after].map(
    (tool) => new Map(argumentProblems(tool, given).map((problem) => [problem.path.join('.'), problem.message])),
  );
  const refused = given.flatMap((argument) => {
    const name = argument.path.join('.');
    const reason = old?.has(name) ? undefined : (argumentBreak(argument, versions) ?? now?.get(name));
    return reason === undefined ? [] : [{ path: argument.path, reason }];
  });
  return [...missing, ...refused];
}

function argumentBreak({ path, value }: Argument, { before, after }: Versions): string | undefined {
  const fields = path.map(String);
  const [was, is] = [followPath(before.inputSchema, fields), followPath(after.inputSchema, fields)];
  const name = quote(fields.join('.'));
  if (was.kind !== 'found') return undefined;
  if (is.kind !== 'found') return `It gives ${name}, which the tool no longer lists.`;
  if (!['path', 'function', 'cel'].includes(value.kind) || covers(is.shapes, was.shapes)) return undefined;
  return `It gives ${name}, which must now be ${nameTypes(typesOf(is.shapes))}.`;
}

export function breakOfRead({ path, written }: TracedRead, { before, after }: Versions): string | undefined {
  const [was, is] = [followPath(before.outputSchema ?? true, path), followPath(after.outputSchema ?? true, path)];
  const reads = `It reads ${quote(written.join('.'))}`;
  if (was.kind === 'open' && is.kind === 'stray' && is.isForbidden) return `${reads}, which the result cannot have.`;
  if (was.kind !== 'found') return undefined;
  if (is.kind !== 'found') return `${reads}, which is no longer in the result's schema.`;
  if (!covers(was.shapes, is.shapes)) return `${reads}, which is now ${nameTypes(typesOf(is.shapes))}.`;
  return was.isRequired && !is.isRequired ? `${reads}, which the result may now leave out.` : undefined;
}

/** Whether every type that `inner` allows is one that `outer` does. */
function covers(outer: readonly Shape[], inner: readonly Shape[]): boolean {
  const allowed = typesOf(outer);
  return allowed === undefined || (typesOf(inner)?.every((type) => admits(allowed, type)) ?? false);
}
