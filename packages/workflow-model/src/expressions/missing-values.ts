/** What the steps format does when a path leads nowhere, and how it says so. */
import { BelayError } from '../belay-error.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { Reference } from '../plan/expression.ts';
import { isJsonList, isJsonObject, type Json } from '../values/json.ts';
import type { PathResult } from './read-path.ts';

type DeadEnd = Extract<PathResult, { found: false }>;

/**
 * Asking an object or a list for something that it lacks is a failure. Any field of null is null, so that a path may
 * start at an optional input or an unset variable. A field of plain text, a number or a boolean is null with a warning:
 * an agent, for one, may answer in prose where it usually answers in JSON.
 */
export function missingValue(reference: Reference, end: DeadEnd, warn?: (message: string) => void): null {
  if (end.holder === null || (reference.isOptional && end.depth === 0)) return null;
  const problem = explainMissing(spell(reference, end.depth), reference.path[end.depth] ?? '', end.holder);
  if (reference.missing === 'fail' && typeof end.holder === 'object') throw new BelayError('missing_value', problem);
  warn?.(`${spell(reference)} was read as null. ${problem}`);
  return null;
}

/** A reference as a steps workflow writes it, up to a number of fields. */
export function spell({ root, path }: Reference, depth = path.length): string {
  return [root.kind === 'variable' ? root.name : root.kind, ...path.slice(0, depth)].join('.');
}

export function explainMissing(holderName: string, field: string, holder: Json): string {
  const near = isJsonObject(holder) ? didYouMean(field, Object.keys(holder)) : undefined;
  return `${holderName} has no field ${quote(field)}: ${describeHolder(holder)}.${near ? ` ${near}` : ''}`;
}

const MOST_FIELDS_NAMED = 20;

export function describeHolder(holder: Json): string {
  if (isJsonList(holder)) return `it is a list of ${holder.length}, counted from 0`;
  if (holder === null) return 'it is null';
  if (!isJsonObject(holder)) return `it is ${typeof holder === 'string' ? 'plain text' : `a ${typeof holder}`}`;
  const keys = Object.keys(holder);
  if (keys.length === 0) return 'it has no fields at all';
  const more = keys.length > MOST_FIELDS_NAMED ? ` and ${keys.length - MOST_FIELDS_NAMED} more` : '';
  return `its fields are ${keys.slice(0, MOST_FIELDS_NAMED).join(', ')}${more}`;
}
