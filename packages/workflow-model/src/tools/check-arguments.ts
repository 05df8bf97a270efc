import type { Problem } from '../diagnostics/report.ts';
import { suggest } from '../diagnostics/suggest.ts';
import { quote } from '../diagnostics/wording.ts';
import type { Expression } from '../plan/expression.ts';
import { schemaFault, schemaProblems } from '../schemas/check-value.ts';
import { type Destination, followPath, hintForStray } from '../schemas/follow-path.ts';
import { admits, requiredOf, shapesOf, typeOf, typesOf } from '../schemas/shapes.ts';
import { isJsonObject, type Json, type JsonObject } from '../values/json.ts';
import { isLongNumber } from '../values/numbers.ts';
import type { CatalogTool } from './catalog.ts';

/**
 * An argument to check. An object that mixes literals and references is split, so this may also be one field of an
 * argument.
 */
export interface Argument {
  readonly path: readonly (string | number)[];
  readonly value: Expression;
}

export interface ArgumentProblem extends Problem {
  readonly path: Argument['path'];
  /** The server may well accept the argument, so this is only a warning unless validation is strict. */
  readonly isUncertain?: boolean;
}

const TYPE_NAMES = new Map([
  ['string', 'text'],
  ['integer', 'a whole number'],
  ['number', 'a number'],
  ['boolean', 'true or false'],
  ['array', 'a list'],
  ['object', 'a mapping'],
]);

export function nameTypes(types: readonly string[] | undefined): string {
  return types?.map((type) => TYPE_NAMES.get(type) ?? type).join(' or ') || 'anything';
}

/** Undefined when the names are known only once the run evaluates them. */
export function listArguments(values: Expression): Argument[] | undefined {
  if (values.kind === 'object') return partsOf(values, []);
  if (values.kind !== 'literal' || !isJsonObject(values.value)) return undefined;
  return Object.entries(values.value).map(([key, value]) => ({ path: [key], value: { kind: 'literal', value } }));
}

function partsOf(value: Expression, path: Argument['path']): Argument[] {
  const parts = value.kind === 'object' ? value.fields : value.kind === 'list' ? [...value.items.entries()] : [];
  return parts.flatMap(([key, part]) => [{ path: [...path, key], value: part }, ...partsOf(part, [...path, key])]);
}

/** The required arguments that neither the workflow nor Belay gives. */
export function missingArguments(
  { inputSchema, suppliedArguments }: CatalogTool,
  given: readonly Argument[],
): string[] {
  const names = new Set([...given.map(({ path }) => path[0]), ...(suppliedArguments ?? [])]);
  return requiredOf(shapesOf(inputSchema, inputSchema)).filter((name) => !names.has(name));
}

/** Judges the names of the arguments, and as much of their values as is known before the run. */
export function argumentProblems(tool: CatalogTool, given: readonly Argument[]): ArgumentProblem[] {
  const missing = missingArguments(tool, given);
  return given.flatMap(({ path, value }): ArgumentProblem[] => {
    const end = followPath(tool.inputSchema, path.map(String));
    const name = path.join('.');
    if (end.kind === 'found') {
      const fault = end.isPartial ? undefined : faultOf(tool.inputSchema, end, value, name);
      const message = `The tool ${quote(tool.name)} does not take this value: ${fault}.`;
      return fault === undefined ? [] : [{ path, code: 'bad_argument', message }];
    }
    // Skip it if its parent has been reported, or if it looks like a typo of a missing argument, which is reported
    // instead.
    if (end.kind === 'open' || end.field !== path.at(-1) || missing.some((wanted) => suggest(wanted, [name])))
      return [];
    const message = `The tool ${quote(tool.name)} has no argument ${quote(name)}.`;
    return [{ path, code: 'unknown_argument', message, hint: hintForStray(end), isUncertain: !end.isForbidden }];
  });
}

const KNOWN_TYPES: Partial<Record<Expression['kind'], string>> = {
  text: 'string',
  now: 'string',
  env: 'string',
  list: 'array',
  object: 'object',
};

function faultOf(
  whole: JsonObject,
  { schemas, shapes }: Extract<Destination, { kind: 'found' }>,
  value: Expression,
  name: string,
): string | undefined {
  const type = value.kind === 'literal' ? typeOf(value.value) : KNOWN_TYPES[value.kind];
  const wanted = typesOf(shapes);
  // Whether a long number is of the right type is left to the schema.
  const isLong = value.kind === 'literal' && isLongNumber(value.value);
  if (type !== undefined && wanted && !isLong && !admits(wanted, type)) {
    return `${quote(name)} must be ${nameTypes(wanted)}, but is ${nameTypes([type])}`;
  }
  if (value.kind !== 'literal') return undefined;
  const schema = standingAlone(whole, schemas);
  return schemaFault(schema) === undefined ? schemaProblems(schema, value.value, name)[0] : undefined;
}

/** Makes a part of a schema usable by itself. Its `$ref`s point into the whole schema, so that is included. */
function standingAlone({ $schema = null, $id: _id, ...whole }: JsonObject, anyOf: readonly Json[]): Json {
  const hasReferences = JSON.stringify(anyOf).includes('"$ref"');
  const text = JSON.stringify({ $schema, anyOf, ...(hasReferences && { $defs: { whole } }) });
  const schema: Json = JSON.parse(text.replaceAll('"$ref":"#', '"$ref":"#/$defs/whole'));
  return schema;
}
