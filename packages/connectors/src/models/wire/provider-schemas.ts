// Providers refuse a whole request over one schema that they do not take. So each schema is rewritten for its provider,
// and a rule that cannot be sent as a keyword is put into a description, where the model still reads it. What the model
// then writes is checked against the original schema.
import { createHash } from 'node:crypto';
import { unescape } from 'node:querystring';
import type { Model } from '@belay/runtime';
import {
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  jsonEquals,
  ownField,
  withNumericBounds,
} from '@belay/workflow-model';

interface Dialect {
  /** Whether a keyword may be sent with this value. */
  takes(keyword: string, value: Json): boolean;
  /** Whether each `$ref` and `allOf` is written out in place, as far as that can be done. */
  readonly inlines: boolean;
  /** Whether each schema needs one type or an `anyOf`, and has no `const` or `oneOf`, as in OpenAPI 3.0. */
  readonly isOpenApi?: boolean;
}

/** OpenAI and Anthropic take JSON Schema 2020-12, other than at the root. OpenAI cannot compile some patterns. */
const STANDARD: Dialect = {
  takes: (keyword, value) =>
    keyword !== 'propertyNames' && !(keyword === 'pattern' && /\(\?<?[=!]|\\[pP]\{/.test(JSON.stringify(value))),
  inlines: false,
};

/**
 * Local servers. llama.cpp turns schemas into a grammar, which fails on most patterns and on long repetitions. Ollama and
 * many chat templates do not follow a `$ref`.
 */
const MOST_REPETITIONS = 100;
const GRAMMAR: Dialect = {
  takes: (keyword, value) =>
    /^(?:min|max)(?:Length|Items)$/.test(keyword)
      ? Number(value) <= MOST_REPETITIONS
      : !['pattern', 'not', 'if', 'then', 'else', 'propertyNames'].includes(keyword),
  inlines: true,
};

const GEMINI_KEYWORDS =
  /^(?:type|title|description|properties|required|items|anyOf|minimum|maximum|(?:min|max)(?:Items|Length))$/;
const GEMINI: Dialect = {
  takes(keyword, value) {
    if (keyword === 'enum') return isJsonList(value) && value.every((one) => typeof one === 'string' && one !== '');
    return keyword === 'format' ? value === 'date-time' : GEMINI_KEYWORDS.test(keyword);
  },
  inlines: true,
  isOpenApi: true,
};

/** Google's own API takes a map too, and would keep the model from filling one that is not declared. */
const GOOGLE: Dialect = {
  ...GEMINI,
  takes: (keyword, value) => (keyword === 'additionalProperties' ? value !== false : GEMINI.takes(keyword, value)),
};

/** Gateways such as OpenRouter and LiteLLM pass a schema on, so the model's name counts too. */
function dialectOf({ provider, id }: Model): Dialect {
  if (provider.type === 'google') return GOOGLE;
  if (/gemini/i.test(id)) return GEMINI;
  const mayBeLocal = provider.type === 'openai' ? !provider.usesResponses : provider.type === 'openai-compatible';
  return mayBeLocal && !/claude/i.test(id) ? GRAMMAR : STANDARD;
}

export interface ProviderTool {
  readonly description: string;
  readonly schema: JsonObject;
  /** Gives the fields of the model's arguments their real names back. */
  readonly restore: (args: Json) => Json;
}

export function toolFor(model: Model, tool: { description: string; schema: JsonObject }): ProviderTool {
  const renames = /anthropic|google/.test(model.provider.type) || /claude|gemini/i.test(model.id);
  const rewriter = new Rewriter(withNumericBounds(tool.schema), dialectOf(model), renames);
  // Some servers show the model no description of the root.
  const { schema, rules } = rewriter.root();
  const { realNames } = rewriter;
  return {
    description: withRules(tool.description, rules, 'Its arguments must also fit'),
    schema,
    restore: (args) => (realNames.size === 0 ? args : renameFields(args, realNames, 0)),
  };
}

/** For a provider's JSON mode. The instructions hold the original. */
export function outputSchemaFor(model: Model, schema: JsonObject): JsonObject {
  return new Rewriter(withNumericBounds(schema), dialectOf(model), false).root().schema;
}

/** Anthropic's rule for the name of a property. */
const LEGAL_FIELD = /^[\w.-]{1,64}$/;
const TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const HOLDS_SCHEMA =
  /^(?:items|additionalProperties|propertyNames|contains|not|if|then|else|unevaluated(?:Items|Properties))$/;
const HOLDS_LIST = /^(?:anyOf|oneOf|allOf|prefixItems)$/;
const HOLDS_MAP = /^(?:properties|patternProperties|dependentSchemas)$/;
const HOLDS_NUMBER = /^(?:(?:min|max)(?:imum|Length|Items|Properties)|exclusiveM(?:in|ax)imum|multipleOf)$/;
const HOLDS_TEXT = /^(?:title|description|pattern|format)$/;
/** These tell the model nothing, or are dealt with through `$ref`. */
const DROPPED = /^(?:\$id|id|\$anchor|\$comment|\$defs|definitions|nullable)$/;
const NOT_AT_ROOT = ['anyOf', 'oneOf', 'enum', 'const', 'not', 'if', 'then', 'else'];
const ANY_VALUE = [
  ...['string', 'number', 'boolean', 'object'].map((type) => ({ type })),
  { type: 'array', items: { anyOf: ['string', 'number', 'boolean', 'object'].map((type) => ({ type })) } },
];
/** References can multiply a schema, so past this many parts they are no longer written out. */
const MOST_PARTS = 1000;
const DEEPEST = 64;

type Draft = Record<string, Json>;

interface Place {
  /** The references that are being written out around this part. */
  readonly within: readonly string[];
  readonly depth: number;
  /** Whether this part describes the arguments as a whole. */
  readonly isRoot: boolean;
  /** Whether it only adds to another schema, as a member of `allOf` does, and so needs no type of its own. */
  readonly isPartial: boolean;
}

class Rewriter {
  readonly realNames = new Map<string, string>();
  readonly #whole: JsonObject;
  readonly #dialect: Dialect;
  readonly #renames: boolean;
  /** The name under `$defs` of each reference that stays one. */
  readonly #defined = new Map<string, string>();
  #parts = 0;

  constructor(whole: JsonObject, dialect: Dialect, renames: boolean) {
    this.#whole = whole;
    this.#dialect = dialect;
    this.#renames = renames;
  }

  /** Every provider wants a plain object at the root. `rules` is what that cannot say. */
  root(): { schema: JsonObject; rules: JsonObject } {
    const top = { within: ['#'], depth: 0, isRoot: true, isPartial: true };
    const given = this.#rewrite(this.#whole, top);
    const fields = fieldsOfAlternatives(given);
    const draft: Draft = { ...given, type: 'object', properties: fields.properties };
    if (fields.required.length > 0) draft.required = fields.required;
    const definitions: [string, Json][] = [];
    // The map grows while it is read. With no parts left to spend, a definition writes out no other.
    this.#parts = MOST_PARTS;
    for (const [reference, name] of this.#defined) {
      const place = { ...top, isRoot: false, isPartial: false };
      definitions.push([name, this.#rewrite(resolve(this.#whole, reference) ?? {}, place)]);
    }
    if (definitions.length > 0) draft.$defs = Object.fromEntries(definitions);
    return this.#split(draft, NOT_AT_ROOT);
  }

  #rewrite(given: Json, place: Place): JsonObject {
    if (place.depth > DEEPEST) return {};
    this.#parts++;
    const source: JsonObject = isJsonObject(given) ? modernize(given) : given === false ? { not: {} } : {};
    const { $ref: reference, ...rest } = source;
    let draft: Draft = Object.fromEntries(
      Object.entries(rest).map(([keyword, value]) => [keyword, this.#rewriteValue(keyword, value, place)]),
    );
    const inlines = this.#dialect.inlines || place.isRoot;
    if (typeof reference === 'string') draft = merge(draft, this.#follow(reference, inlines, place));
    if (inlines && isJsonList(draft.allOf)) {
      const { allOf, ...own } = draft;
      draft = allOf.filter(isJsonObject).reduce(merge, own);
    }
    return place.isPartial ? draft : this.#complete(draft);
  }

  #rewriteValue(keyword: string, value: Json, { within, depth, isRoot }: Place): Json {
    const inside = (part: Json, more: Partial<Place> = {}) =>
      this.#rewrite(part, { within, depth: depth + 1, isRoot: false, isPartial: false, ...more });
    if (keyword === 'required' && isJsonList(value))
      return [...new Set(value.filter((name) => typeof name === 'string'))].map((name) => this.#fieldName(name));
    if (HOLDS_SCHEMA.test(keyword)) {
      if (keyword !== 'items' && typeof value === 'boolean') return value;
      return inside(value, { isPartial: keyword !== 'items' && keyword !== 'additionalProperties' });
    }
    if (HOLDS_LIST.test(keyword) && isJsonList(value))
      return value.map((part) => inside(part, keyword === 'prefixItems' ? {} : { isRoot, isPartial: true }));
    if (!HOLDS_MAP.test(keyword) || !isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([name, part]): [string, Json] => {
      const [shown, schema] = [keyword === 'properties' ? this.#fieldName(name) : name, inside(part)];
      if (shown === name) return [name, schema];
      return [shown, { ...schema, description: `The field ${JSON.stringify(name)}. ${descriptionOf(schema)}`.trim() }];
    });
    return Object.fromEntries(entries);
  }

  #follow(reference: string, inlines: boolean, place: Place): JsonObject {
    const target = resolve(this.#whole, reference);
    if (target === undefined) return { description: withRules('', { $ref: reference }) };
    if (inlines && this.#parts < MOST_PARTS && !place.within.includes(reference)) {
      const within = [...place.within, reference];
      return this.#rewrite(target, { ...place, within, depth: place.depth + 1, isPartial: true });
    }
    if (!this.#defined.has(reference)) {
      const name = /^#\/\$defs\/([\w.-]+)$/.exec(reference)?.[1];
      this.#defined.set(reference, name ?? aliasOf(reference.split('/').at(-1) ?? '', reference));
    }
    const type = this.#dialect.isOpenApi && isJsonObject(target) ? modernize(target).type : undefined;
    return { $ref: `#/$defs/${this.#defined.get(reference)}`, ...(type && { type }) };
  }

  /** Makes one part fit the dialect, once all that belongs to it has been merged. */
  #complete(given: JsonObject): JsonObject {
    const { inlines, isOpenApi } = this.#dialect;
    let draft: Draft = { ...given };
    const described: string[] = [];
    if (isOpenApi) draft = asOpenApi(draft);
    for (const keyword of ['anyOf', 'oneOf', 'allOf']) {
      const members = draft[keyword];
      if (!isJsonList(members)) continue;
      // Beside a type, alternatives only add rules. A grammar would take them for the whole schema.
      if (inlines && (draft.properties || (draft.type && !members.every(hasOwnType)))) {
        described.push(keyword);
        if (draft.type === 'object') draft.properties = fieldsOfAlternatives(draft).properties;
      } else draft[keyword] = members.filter(isJsonObject).map((member) => this.#complete(member));
    }
    if ([draft.type].flat().includes('array') && draft.items === undefined) draft.items = this.#complete({});
    const { schema, rules } = this.#split(draft, described);
    const description = withRules(descriptionOf(schema), rules);
    return {
      ...schema,
      ...(isOpenApi && !schema.type && !schema.anyOf && { anyOf: ANY_VALUE }),
      ...(description && { description }),
    };
  }

  /** Separates what the provider takes from what must be said in words. */
  #split(draft: Draft, described: readonly string[]): { schema: JsonObject; rules: JsonObject } {
    const fields = isJsonObject(draft.properties) ? draft.properties : {};
    // Gemini refuses to require a field that is not listed, and a grammar would not let the model write it.
    const unlisted = namesIn(draft.required).filter((name) => !Object.hasOwn(fields, name));
    const added = this.#dialect.inlines ? unlisted.map((name): [string, Json] => [name, this.#complete({})]) : [];
    const entries = Object.entries(
      added.length === 0 ? draft : { ...draft, properties: { ...fields, ...Object.fromEntries(added) } },
    );
    const isSent = ([keyword, value]: [string, Json]) =>
      !described.includes(keyword) && isWellFormed(keyword, value) && this.#dialect.takes(keyword, value);
    const isWorthSaying = ([keyword, value]: [string, Json]) =>
      keyword !== '$schema' && !(keyword === 'additionalProperties' && value === false);
    return {
      schema: Object.fromEntries(entries.filter(isSent)),
      rules: Object.fromEntries(entries.filter((entry) => !isSent(entry) && isWorthSaying(entry))),
    };
  }

  #fieldName(name: string): string {
    if (!this.#renames || LEGAL_FIELD.test(name)) return name;
    const alias = aliasOf(name, name);
    this.realNames.set(alias, name);
    return alias;
  }
}

/** Puts the forms of older drafts and of OpenAPI into those of JSON Schema 2020-12. */
function modernize(given: JsonObject): JsonObject {
  const isKept = ([keyword, value]: [string, Json]) =>
    !DROPPED.test(keyword) && (value !== null || keyword === 'const' || keyword === 'default');
  const draft: Draft = Object.fromEntries(Object.entries(given).filter(isKept));
  if (draft.$schema !== 'https://json-schema.org/draft/2020-12/schema') delete draft.$schema;
  if (given.nullable === true && typeof draft.type === 'string' && draft.type !== 'null')
    draft.type = [draft.type, 'null'];
  if (isJsonList(draft.items)) {
    draft.prefixItems = draft.items;
    draft.items = draft.additionalItems ?? true;
    delete draft.additionalItems;
  }
  if (isJsonObject(draft.dependencies)) {
    const rules = Object.entries(draft.dependencies);
    draft.dependentRequired = Object.fromEntries(rules.filter(([, rule]) => isJsonList(rule)));
    draft.dependentSchemas = Object.fromEntries(rules.filter(([, rule]) => !isJsonList(rule)));
    delete draft.dependencies;
  }
  if (draft.items === false) {
    draft.maxItems = isJsonList(draft.prefixItems) ? draft.prefixItems.length : 0;
    draft.items = true;
  }
  for (const [bound, exclusive] of [
    ['minimum', 'exclusiveMinimum'],
    ['maximum', 'exclusiveMaximum'],
  ] as const) {
    const [limit, flag] = [draft[bound], draft[exclusive]];
    if (typeof flag !== 'boolean') continue;
    delete draft[flag ? bound : exclusive];
    if (flag && limit !== undefined) draft[exclusive] = limit;
  }
  return draft;
}

function asOpenApi(given: JsonObject): Draft {
  const { const: only, oneOf, ...rest } = given;
  const draft: Draft = { ...rest, ...(only !== undefined && { enum: [only] }) };
  if (oneOf !== undefined) draft[draft.anyOf ? 'oneOf' : 'anyOf'] = oneOf;
  const ofValues = isJsonList(draft.enum) ? draft.enum.map(typeOf) : [];
  const implied = draft.properties ? ['object'] : draft.items ? ['array'] : ofValues;
  const [type, ...others] = new Set(draft.type ? [draft.type].flat() : implied);
  if (type === undefined) return draft;
  if (others.length === 0) return { ...draft, type };
  const { type: _, description, ...shared } = draft;
  const anyOf = [type, ...others].map((one) => (one === 'null' ? { type: one } : { ...shared, type: one }));
  return { anyOf, ...(description && { description }) };
}

function typeOf(value: Json): string {
  return value === null ? 'null' : isJsonList(value) ? 'array' : typeof value;
}

function isWellFormed(keyword: string, value: Json): boolean {
  if (keyword === 'type') return [value].flat().every((type) => TYPES.some((known) => known === type));
  if (keyword === 'required' || keyword === 'examples') return isJsonList(value);
  if (keyword === 'enum' || HOLDS_LIST.test(keyword)) return isJsonList(value) && value.length > 0;
  if (HOLDS_MAP.test(keyword)) return isJsonObject(value);
  if (HOLDS_NUMBER.test(keyword)) return typeof value === 'number';
  return !HOLDS_TEXT.test(keyword) || typeof value === 'string';
}

function hasOwnType(schema: Json): boolean {
  return isJsonObject(schema) && schema.type !== undefined;
}

/** One schema for a value that must fit both. Where they disagree, the rule of the second is said in words. */
function merge(first: JsonObject, second: JsonObject): Draft {
  const merged = new Map(Object.entries(first));
  const clashes: [string, Json][] = [];
  for (const [keyword, value] of Object.entries(second)) {
    const own = merged.get(keyword);
    if (own === undefined || jsonEquals(own, value)) merged.set(keyword, value);
    else if (keyword === 'required') merged.set(keyword, [...new Set([...namesIn(own), ...namesIn(value)])]);
    else if (keyword === 'description') merged.set(keyword, `${descriptionOf(first)}\n${descriptionOf(second)}`);
    else if (keyword === 'properties' && isJsonObject(own) && isJsonObject(value)) {
      const fields = Object.entries(value).map(([name, field]): [string, Json] => {
        const other = ownField(own, name);
        return [name, isJsonObject(other) && isJsonObject(field) ? merge(other, field) : field];
      });
      merged.set(keyword, { ...own, ...Object.fromEntries(fields) });
    } else if (keyword !== 'title') clashes.push([keyword, value]);
  }
  const draft = Object.fromEntries(merged);
  if (clashes.length > 0) draft.description = withRules(descriptionOf(draft), Object.fromEntries(clashes));
  return draft;
}

/** Every field that an object may have under any of its alternatives, and those that all of them require. */
function fieldsOfAlternatives(schema: JsonObject): { properties: JsonObject; required: string[] } {
  const own = isJsonObject(schema.properties) ? schema.properties : {};
  const required = new Set(namesIn(schema.required));
  const forms = new Map<string, Json[]>();
  for (const members of [schema.anyOf, schema.oneOf].filter(isJsonList)) {
    const alternatives = members.filter(isJsonObject).map(fieldsOfAlternatives);
    for (const name of alternatives[0]?.required ?? [])
      if (alternatives.every((other) => other.required.includes(name))) required.add(name);
    for (const [name, form] of alternatives.flatMap(({ properties }) => Object.entries(properties))) {
      const known = forms.get(name) ?? [];
      if (!known.some((other) => jsonEquals(other, form))) forms.set(name, [...known, form]);
    }
  }
  const added = [...forms].map(([name, anyOf]) => [name, anyOf.length === 1 ? anyOf[0] : { anyOf }]);
  return { properties: { ...Object.fromEntries(added), ...own }, required: [...required] };
}

function resolve(whole: Json, reference: string): Json | undefined {
  const [start, ...steps] = unescape(reference).split('/');
  let part = start === '#' ? whole : undefined;
  for (const step of steps) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    part = isJsonList(part) ? part[Number(key)] : isJsonObject(part) ? ownField(part, key) : undefined;
  }
  return part;
}

function namesIn(list: Json | undefined): string[] {
  return isJsonList(list) ? list.filter((name) => typeof name === 'string') : [];
}

function descriptionOf({ description }: JsonObject): string {
  return typeof description === 'string' ? description : '';
}

function withRules(description: string, rules: JsonObject, lead = 'It must also fit'): string {
  if (Object.keys(rules).length === 0) return description;
  return `${description}\n${lead} this JSON Schema: ${JSON.stringify(rules)}`.trim();
}

/** The digest keeps an alias apart from every real name, so it can be recognised at any depth of the arguments. */
function aliasOf(name: string, identity: string): string {
  const stem = name.replace(/\W+/g, '_').replace(/^(?=\d)/, '_');
  return `${stem.slice(0, 55)}_${createHash('sha256').update(identity).digest('hex').slice(0, 8)}`;
}

function renameFields(value: Json, names: ReadonlyMap<string, string>, depth: number): Json {
  if (depth > DEEPEST) return value;
  if (isJsonList(value)) return value.map((item) => renameFields(item, names, depth + 1));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, part]) => [names.get(name) ?? name, renameFields(part, names, depth + 1)]),
  );
}
