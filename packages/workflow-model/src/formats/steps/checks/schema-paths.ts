import type { Problem } from '../../../diagnostics/report.ts';
import { didYouMean } from '../../../diagnostics/suggest.ts';
import { listNames, quote } from '../../../diagnostics/wording.ts';
import { isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '../../../values/json.ts';
import type { Read } from '../survey.ts';

/** With any of these, a schema may allow fields that its `properties` do not list. */
const OPENING = ['$ref', 'allOf', 'anyOf', 'oneOf', 'if', 'patternProperties', 'dependentSchemas', 'prefixItems'];
const SCALARS: readonly (Json | undefined)[] = ['number', 'integer', 'boolean', 'null'];

/** More steps than this seldom share a variable, and judging each read by each of them would be quadratic. */
const MOST_SCHEMAS = 32;

interface Stray {
  readonly field: string;
  readonly hint: () => string;
}

/** A path is wrong if every step that sets the variable declares a schema, and it lies outside them all. */
export function explainStrayPath(read: Read, schemas: ReadonlySet<JsonObject | undefined>): Problem | undefined {
  if (schemas.has(undefined) || schemas.size > MOST_SCHEMAS) return undefined;
  const strays = [...schemas].map((schema) => findStray(schema, read.fields));
  const [first] = strays;
  if (!first || strays.includes(undefined)) return undefined;
  const path = quote([read.name, ...read.fields].join('.'));
  const message = `${path} is outside the schema of ${quote(read.name)}, which has no ${quote(first.field)} there.`;
  return { code: 'unknown_field', message, hint: first.hint() };
}

function findStray(whole: Json | undefined, fields: readonly string[]): Stray | undefined {
  let schema = whole;
  for (const field of fields) {
    if (!isJsonObject(schema) || isOpen(schema)) return undefined;
    const { type, properties, additionalProperties, required, items } = schema;
    if (SCALARS.includes(type)) return { field, hint: () => 'The value there has no fields.' };
    if (type === 'array') {
      if (!/^\d+$/.test(field)) return { field, hint: () => 'The value there is a list: index it by number, from 0.' };
      schema = items;
      continue;
    }
    if (!isJsonObject(properties)) return undefined;
    schema = ownField(properties, field) ?? (additionalProperties || undefined);
    if (schema !== undefined || (isJsonList(required) && required.includes(field))) continue;
    return { field, hint: () => hintFor(field, Object.keys(properties)) };
  }
  return undefined;
}

function isOpen(schema: JsonObject): boolean {
  return OPENING.some((keyword) => Object.hasOwn(schema, keyword));
}

function hintFor(field: string, known: readonly string[]): string {
  const remedy = 'Add it to the schema, or say "additionalProperties: true".';
  return didYouMean(field, known) ?? `The fields are: ${listNames(known) || 'none'}. ${remedy}`;
}
