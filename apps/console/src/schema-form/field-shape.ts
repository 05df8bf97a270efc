import { isJsonList, isJsonObject, type Json, type JsonObject, ownField } from '@belay/workflow-model';

const MOST_HOPS = 8;

type Control =
  | { readonly kind: 'text' | 'number' | 'json' | 'any' }
  | { readonly kind: 'choice'; readonly options: readonly Json[] }
  | { readonly kind: 'list'; readonly items: Json }
  | { readonly kind: 'object'; readonly properties: JsonObject; readonly required: readonly Json[] };

export type FieldShape = Control & {
  readonly title: string | undefined;
  readonly description: string | undefined;
  readonly default: Json | undefined;
  /** With its references followed. */
  readonly schema: JsonObject;
};

/** How to ask for a value of this schema. Whatever no control suits is asked for as JSON. */
export function shapeOf(given: Json | undefined, root: Json): FieldShape {
  const schema = simplify(given, root, MOST_HOPS);
  const text = (value: Json | undefined) => (typeof value === 'string' ? value : undefined);
  return {
    ...controlOf(schema),
    title: text(schema.title),
    description: text(schema.description),
    default: schema.default,
    schema,
  };
}

/** Whether the control can show the value without losing any of it. */
export function canShow(shape: FieldShape, value: Json | undefined): boolean {
  if (value === undefined) return true;
  switch (shape.kind) {
    case 'text':
    case 'any':
      return typeof value === 'string';
    case 'choice':
      return shape.options.includes(value);
    case 'list':
      return isJsonList(value);
    case 'object':
      return isJsonObject(value);
    case 'number':
    case 'json':
      return true;
  }
}

/** Keeps the order of the keys. Undefined removes one. */
export function withField(object: JsonObject, name: string, value: Json | undefined): JsonObject {
  const fields = new Map(Object.entries(object));
  if (value === undefined) fields.delete(name);
  else fields.set(name, value);
  return Object.fromEntries(fields);
}

function controlOf(schema: JsonObject): Control {
  if (isJsonList(schema.enum) && schema.enum.every((option) => typeof option !== 'object' || option === null))
    return { kind: 'choice', options: schema.enum };
  const types = [schema.type ?? (schema.properties ? 'object' : [])].flat().filter((type) => type !== 'null');
  if (types.length !== 1) return { kind: 'any' };
  const [type] = types;
  if (type === 'string') return { kind: 'text' };
  if (type === 'number' || type === 'integer') return { kind: 'number' };
  if (type === 'boolean') return { kind: 'choice', options: [true, false] };
  if (type === 'array' && isJsonObject(schema.items)) return { kind: 'list', items: schema.items };
  if (type !== 'object' || !isJsonObject(schema.properties)) return { kind: 'json' };
  return {
    kind: 'object',
    properties: schema.properties,
    required: isJsonList(schema.required) ? schema.required : [],
  };
}

/** Follows local references, and reads "this or null" as "this". */
function simplify(schema: Json | undefined, root: Json, hops: number): JsonObject {
  if (!isJsonObject(schema) || hops === 0) return {};
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  if (typeof $ref === 'string') return { ...simplify(pointTo($ref, root), root, hops - 1), ...own };
  const branches = anyOf ?? oneOf ?? allOf;
  const others = isJsonList(branches) ? branches.filter((each) => !isJsonObject(each) || each.type !== 'null') : [];
  // A flag or a mapping, such as a gate, is asked for as a flag. A mapping that is there already is shown as JSON.
  if (isFlagOrMapping(others)) return { type: 'boolean', ...own };
  return others.length === 1 ? { ...simplify(others[0], root, hops - 1), ...own } : own;
}

function isFlagOrMapping([flag, mapping, more]: readonly Json[]): boolean {
  return isJsonObject(flag) && flag.type === 'boolean' && isJsonObject(mapping) && mapping.type === 'object' && !more;
}

function pointTo(reference: string, root: Json): Json | undefined {
  const [start, ...names] = reference.split('/');
  let found: Json | undefined = start === '#' ? root : undefined;
  for (const name of names)
    found = isJsonObject(found) ? ownField(found, name.replaceAll('~1', '/').replaceAll('~0', '~')) : undefined;
  return found;
}
