// Turns an OpenAPI document's schemas into JSON Schemas that stand alone. References stay references, into `$defs`,
// so circular ones need no special care.
import { createHash } from 'node:crypto';
import { isJsonList, isJsonObject, type Json, type JsonObject, readNumber } from '@belay/workflow-model';
import { type ApiDocument, itemsOf, objectOf, Unsupported } from './api-document.ts';

/**
 * In some documents nearly every schema leads to all the others. Those nearest to the operation are kept, up to this
 * much text, and the rest allow any value.
 */
const MOST_DEFINITION_CHARACTERS = 100_000;
const DEEPEST_SCHEMA = 64;
const PREFIX = '#/$defs/';

const ONE_SCHEMA = [
  'items',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'contains',
  'not',
  'if',
  'then',
  'else',
];
const SCHEMA_LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems'];
const SCHEMA_MAPS = ['properties', 'patternProperties', 'dependentSchemas'];
/** Examples, vendors' extensions and the like are dropped. They are most of a large document. */
const KEPT = new Set(
  `type enum const format pattern title description default deprecated readOnly writeOnly required dependentRequired
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems uniqueItems
  minProperties maxProperties`.split(/\s+/),
);

/** Documents that were written by hand often have these in quotes. */
const BOUND = /^(exclusiveM|m)(inimum|aximum)$|^(min|max)(Length|Items|Properties)$|^multipleOf$/;

interface Definition {
  readonly schema: Json;
  readonly characters: number;
  readonly uses: ReadonlySet<string>;
}

/** The schemas of a document's requests, or of its responses. Each is converted once, and shared by its operations. */
export class Schemas {
  readonly #document: ApiDocument;
  /** A field that is marked so does not go in this direction, and so is not required. */
  readonly #absent: 'readOnly' | 'writeOnly';
  readonly #definitions = new Map<string, Definition>();

  constructor(document: ApiDocument, direction: 'request' | 'response') {
    this.#document = document;
    this.#absent = direction === 'request' ? 'readOnly' : 'writeOnly';
  }

  /** Throws `Unsupported`. */
  standAlone(written: JsonObject): JsonObject {
    const uses = new Set<string>();
    const schema = objectOf(this.#convert(written, uses, 0));
    const definitions: [string, Json][] = [];
    let room = MOST_DEFINITION_CHARACTERS;
    // A set's loop also visits what is added meanwhile, so this goes breadth first.
    for (const reference of uses) {
      const definition = this.#define(reference);
      const fits = definition.characters <= room;
      definitions.push([nameOf(reference), fits ? definition.schema : {}]);
      if (!fits) continue;
      room -= definition.characters;
      for (const used of definition.uses) uses.add(used);
    }
    return definitions.length === 0 ? schema : { ...schema, $defs: Object.fromEntries(definitions) };
  }

  #define(reference: string): Definition {
    const known = this.#definitions.get(reference);
    if (known) return known;
    const uses = new Set<string>();
    const schema = this.#convert(this.#document.target(reference), uses, 0);
    const definition = { schema, uses, characters: JSON.stringify(schema).length };
    this.#definitions.set(reference, definition);
    return definition;
  }

  #convert(written: Json, uses: Set<string>, depth: number): Json {
    if (!isJsonObject(written)) return typeof written === 'boolean' ? written : {};
    if (depth > DEEPEST_SCHEMA)
      throw new Unsupported(`one of its schemas nests more than ${DEEPEST_SCHEMA} levels deep`);
    const inner = (part: Json) => this.#convert(part, uses, depth + 1);
    const schema: Record<string, Json> = {};
    for (const [key, value] of Object.entries(written)) {
      if (BOUND.test(key) && typeof value === 'string') schema[key] = readNumber(value);
      else if (KEPT.has(key)) schema[key] = value;
      else if (ONE_SCHEMA.includes(key)) schema[key] = inner(value);
      else if (SCHEMA_LISTS.includes(key)) schema[key] = itemsOf(value).map(inner);
      else if (SCHEMA_MAPS.includes(key))
        schema[key] = Object.fromEntries(Object.entries(objectOf(value)).map(([name, part]) => [name, inner(part)]));
    }
    if (typeof written.$ref === 'string') {
      const reference = this.#document.shorten(written.$ref);
      uses.add(reference);
      schema.$ref = PREFIX + nameOf(reference);
    }
    // The choices of a `oneOf` often overlap, and the service tells them apart by a discriminator, or not at all.
    if (schema.oneOf && !schema.anyOf) {
      schema.anyOf = schema.oneOf;
      delete schema.oneOf;
    }
    if (isJsonList(schema.required)) {
      const fields = objectOf(written.properties);
      schema.required = schema.required.filter(
        (name) => typeof name === 'string' && this.#document.follow(fields[name])[this.#absent] !== true,
      );
    } else delete schema.required;
    return fromVersion30(schema, written.nullable === true);
  }
}

/** The name under `$defs`. It goes in the lock, so it depends on nothing but the reference. */
function nameOf(reference: string): string {
  const [, name] = /^#\/components\/schemas\/([\w.-]+)$/.exec(reference) ?? [];
  if (name !== undefined) return name;
  const digest = createHash('sha256').update(reference).digest('hex').slice(0, 8);
  return `${reference.replace(/^.*\//s, '').replace(/[^\w.-]/g, '')}-${digest}`;
}

/** OpenAPI 3.0 has `nullable`, and flags for exclusive bounds. Documents that claim 3.1 often still use them. */
function fromVersion30(schema: Record<string, Json>, isNullable: boolean): Json {
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    const { [flag]: isExclusive, [bound]: limit } = schema;
    if (typeof isExclusive !== 'boolean') continue;
    delete schema[flag];
    if (!isExclusive || limit === undefined) continue;
    schema[flag] = limit;
    delete schema[bound];
  }
  if (!isNullable) return schema;
  if (schema.$ref || schema.allOf || schema.anyOf) return { anyOf: [schema, { type: 'null' }] };
  if (typeof schema.type === 'string') schema.type = [schema.type, 'null'];
  if (isJsonList(schema.enum) && !schema.enum.includes(null)) schema.enum = [...schema.enum, null];
  return schema;
}
