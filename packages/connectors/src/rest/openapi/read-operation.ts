// Works out one operation of an OpenAPI document: its arguments, where each goes, and its schemas.
import { placeholdersIn, type RestTransport, type Route, type ToolSettings } from '@belay/runtime';
import { isJsonObject, type Json, type JsonObject, jsonEquals, quote } from '@belay/workflow-model';
import {
  annotationsOf,
  type Body,
  FORM_TYPE,
  fullResponseSchema,
  type Operation,
  type Parameter,
  type Style,
} from '../operation.ts';
import { type ApiDocument, itemsOf, objectOf, Unsupported } from './api-document.ts';
import type { Schemas } from './schemas.ts';

interface Written {
  readonly name: string;
  readonly route: Route;
  /** What the operations of one path share. */
  readonly item: JsonObject;
  readonly operation: JsonObject;
  readonly settings: ToolSettings;
}

interface Context {
  readonly document: ApiDocument;
  readonly schemas: Readonly<Record<'request' | 'response', Schemas>>;
  readonly transport: RestTransport;
}

interface Argument {
  readonly name: string;
  readonly schema: Json;
  readonly isRequired: boolean;
}

/** The first of each is its default. */
const STYLES = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form'],
} as const;
const PLACES = ['path', 'query', 'header', 'cookie'] as const;

/** OpenAPI says to ignore the first three as parameters. The others steer the connection, or change the route. */
const RESERVED_HEADER =
  /^(accept|content-type|authorization|accept-encoding|content-length|connection|cookie|expect|host|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;
const JSON_TYPE = /^[\w.+-]+\/([\w.-]+\+)?json\s*(;|$)/i;

/** Throws `Unsupported`. */
export function readOperation(written: Written, context: Context): Operation {
  const { name, route, item, operation, settings } = written;
  const { document, schemas } = context;
  const servers = itemsOf(operation.servers ?? item.servers).map((server) => objectOf(server).url);
  if (servers.length > 0 && !itemsOf(document.root.servers).some((server) => servers.includes(objectOf(server).url)))
    throw new Unsupported(`it has a server of its own, ${JSON.stringify(servers[0])}`);

  const { parameters, fixed, listed } = readParameters(written, context);
  const content = readBody(written, document, [...listed.map((argument) => argument.name), ...fixed]);
  const all = [...listed, ...(content?.listed ?? [])];
  const takesOthers = content !== undefined && content.body.argument === undefined;
  const converted = schemas.request.standAlone({
    type: 'object',
    properties: Object.fromEntries(all.map((argument) => [argument.name, argument.schema])),
    ...(takesOthers
      ? content.others !== undefined && { additionalProperties: content.others }
      : { additionalProperties: false }),
  });
  // This is added afterwards, since a parameter is required even if its schema is one that bodies mark `readOnly`.
  const required = all.filter(({ isRequired }) => isRequired).map((argument) => argument.name);
  const { schema, accept } = readResponses(written, document);
  const result = settings.response === 'full' ? fullResponseSchema(schema ?? {}) : schema;
  const texts = [operation.summary, operation.description].filter((text) => typeof text === 'string' && text !== '');
  return {
    tool: {
      name,
      description:
        settings.description ?? ([...new Set(texts.map(String))].join('\n\n') || `${route.verb} ${route.path}`),
      inputSchema: { ...converted, required },
      ...(result && { outputSchema: schemas.response.standAlone(result) }),
      ...annotationsOf(route),
    },
    route,
    parameters,
    others: takesOthers ? 'body' : 'nowhere',
    body: content?.body,
    fixed: fixed.filter((key) => !all.some((argument) => argument.name === key)),
    accept,
    response: settings.response,
  };
}

function readParameters({ route, item, operation }: Written, { document, transport }: Context) {
  // Later ones replace earlier ones. Documents often forget to declare an argument of the path.
  const declared = new Map<string, { name: string; place: Parameter['in']; written: JsonObject }>();
  const inPath = placeholdersIn(route);
  const implied = inPath.map((name) => ({ name, in: 'path', schema: { type: ['string', 'number'] } }));
  for (const written of [...implied, ...itemsOf(item.parameters), ...itemsOf(operation.parameters)].map(
    document.follow,
  )) {
    const { name } = written;
    const place = PLACES.find((known) => known === written.in);
    if (typeof name !== 'string') throw new Unsupported('one of its parameters has no name');
    if (!place) throw new Unsupported(`its parameter ${quote(name)} is not in a path, a query, a header or a cookie`);
    if (place === 'header' && !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw new Unsupported(`${quote(name)} cannot be the name of a header`);
    if (place !== 'path' || inPath.includes(name))
      declared.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, { name, place, written });
  }

  const parameters: Parameter[] = [];
  const listed: Argument[] = [];
  const fixed: string[] = [];
  for (const { name, place, written } of declared.values()) {
    if (isFixed(name, place, route, transport)) {
      fixed.push(name);
      continue;
    }
    const [mediaType, media] = Object.entries(objectOf(written.content))[0] ?? [];
    const schema = objectOf(written.schema ?? objectOf(media).schema);
    const style = JSON_TYPE.test(mediaType ?? '')
      ? ({ style: 'json', explode: false } as const)
      : styleOf(name, place, written);
    const argument = listed.some((other) => other.name === name) ? `${place}_${name}` : name;
    // Belay sends the call's own key, unless the call gives one.
    const isRequired =
      place === 'path' || (written.required === true && !(place === 'header' && /^idempotency-key$/i.test(name)));
    const types = [document.follow(schema).type].flat();
    const mayBeNested = style.style === 'json' || types.includes('array') || types.includes('object');
    parameters.push({ name, argument, in: place, ...style, isRequired, mayBeNested });
    const { description } = written;
    listed.push({ name: argument, schema: { ...schema, ...(description && { description }) }, isRequired });
  }
  return { parameters, listed, fixed };
}

/** Whether the settings or the route already give the parameter, or no call may. */
function isFixed(name: string, place: Parameter['in'], route: Route, { url, headers }: RestTransport): boolean {
  const configured = (header: string) => Object.entries(headers).find(([key]) => key.toLowerCase() === header)?.[1];
  switch (place) {
    case 'path':
      return false;
    case 'query':
      return new URLSearchParams(route.query).has(name) || URL.parse(url)?.searchParams.has(name) === true;
    case 'header':
      return RESERVED_HEADER.test(name) || configured(name.toLowerCase()) !== undefined;
    case 'cookie':
      return (configured('cookie') ?? '').split(/;\s*/).some((cookie) => cookie.startsWith(`${name}=`));
  }
}

function styleOf(name: string, place: Parameter['in'], written: JsonObject): Style {
  const known: readonly Style['style'][] = STYLES[place];
  const style = written.style === undefined ? known[0] : known.find((candidate) => candidate === written.style);
  if (!style)
    throw new Unsupported(
      `${quote(name)} has the style ${JSON.stringify(written.style)}, which a ${place} cannot have`,
    );
  return { style, explode: typeof written.explode === 'boolean' ? written.explode : style === 'form' };
}

/** The fields of a body that is an object are arguments like any other. Another body is the argument `body`. */
function readBody({ route, operation, settings }: Written, document: ApiDocument, taken: readonly string[]) {
  const { content, required } = document.follow(operation.requestBody);
  const isRequired = required === true;
  const types = Object.keys(objectOf(content));
  if (types.length === 0) return undefined;
  if (route.verb === 'GET' || route.verb === 'HEAD') {
    if (isRequired) throw new Unsupported(`it needs a body, which a ${route.verb} request cannot have`);
    return undefined;
  }
  const { encoding, listedAs, mediaType } = chooseMediaType(types, settings.body);
  const media = objectOf(objectOf(content)[listedAs]);
  const schema = objectOf(media.schema);
  const object = encoding === 'text' ? undefined : fieldsOf(schema, document, 0);
  if (!object) {
    if (encoding === 'form') throw new Unsupported('its form is not an object');
    const argument = taken.includes('body') ? 'request_body' : 'body';
    const body: Body = { encoding, mediaType, isRequired, argument };
    return {
      body,
      listed: [{ name: argument, schema: encoding === 'text' ? { type: 'string' } : schema, isRequired }],
    };
  }
  const fields = [...object.fields].map(([field, written]) => ({
    field,
    written,
    argument: taken.includes(field) ? `body_${field}` : field,
    isRequired: object.required.has(field) && document.follow(written).readOnly !== true,
  }));
  const renamed = fields.filter(({ field, argument }) => field !== argument);
  const body: Body = { encoding, mediaType, isRequired, renamed, styles: formStyles(objectOf(media.encoding)) };
  const listed = fields.map(({ field, written, argument, isRequired: isNeeded }): Argument => {
    return { name: argument, schema: written, isRequired: isRequired && isNeeded && field === argument };
  });
  return { body, listed, others: fields.length === 0 ? (object.others ?? true) : object.others };
}

function chooseMediaType(types: readonly string[], preferred: ToolSettings['body']) {
  const find = (pattern: RegExp) => types.find((type) => pattern.test(type));
  const choices = [
    { encoding: 'json', listedAs: find(/^application\/json\s*(;|$)/i) ?? find(JSON_TYPE) },
    { encoding: 'form', listedAs: find(/^application\/x-www-form-urlencoded/i), mediaType: FORM_TYPE },
    { encoding: 'json', listedAs: find(/^(\*|application)\/\*(\+json)?$/), mediaType: 'application/json' },
    { encoding: 'text', listedAs: find(/^text\/[\w.+-]+(;|$)/i) },
  ] as const;
  for (const choice of choices) {
    const { encoding, listedAs } = choice;
    if (listedAs !== undefined && (preferred ?? encoding) === encoding)
      return { encoding, listedAs, mediaType: 'mediaType' in choice ? choice.mediaType : listedAs };
  }
  const wanted = preferred ? `belay.yaml asks for ${preferred}` : 'Belay sends only JSON, forms and text';
  throw new Unsupported(`its body is ${types.join(' or ')}, and ${wanted}`);
}

function formStyles(encodings: JsonObject): Map<string, Style> {
  const styles = new Map<string, Style>();
  for (const [field, value] of Object.entries(encodings)) {
    const written = objectOf(value);
    if (written.style !== undefined || written.explode !== undefined)
      styles.set(field, styleOf(field, 'query', written));
    else if (typeof written.contentType === 'string' && JSON_TYPE.test(written.contentType))
      styles.set(field, { style: 'json', explode: false });
  }
  return styles;
}

interface Fields {
  readonly fields: ReadonlyMap<string, Json>;
  readonly required: ReadonlySet<string>;
  /** Its `additionalProperties`. */
  readonly others: Json | undefined;
}

/** Undefined if the schema allows no object. Of several choices, every field is offered, and those of all are required. */
function fieldsOf(
  written: Json,
  document: ApiDocument,
  depth: number,
  outer: readonly Json[] = [],
): Fields | undefined {
  const schema = document.follow(written);
  if (schema.type === undefined ? schema.items !== undefined : ![schema.type].flat().includes('object'))
    return undefined;
  const { $ref = null } = objectOf(written);
  // A base schema often lists, as its choices, the schemas that extend it.
  if (depth > 8 || ($ref !== null && outer.includes($ref)))
    return { fields: new Map(), required: new Set(), others: undefined };
  const inner = (part: Json) => fieldsOf(part, document, depth + 1, [...outer, $ref]);
  const parts = itemsOf(schema.allOf).map(inner);
  const offered = [...itemsOf(schema.oneOf), ...itemsOf(schema.anyOf)];
  const choices = offered.map(inner).filter((choice) => choice !== undefined);
  if (!parts.every((part) => part !== undefined) || (offered.length > 0 && choices.length === 0)) return undefined;

  const fields = new Map<string, Json>();
  const add = (source: Iterable<[string, Json]>, keyword: 'allOf' | 'anyOf') => {
    for (const [name, field] of source) {
      const known = fields.get(name);
      fields.set(name, known === undefined || jsonEquals(known, field) ? field : { [keyword]: [known, field] });
    }
  };
  for (const choice of choices) add(choice.fields, 'anyOf');
  const own = Object.entries(objectOf(schema.properties));
  // What a choice says of a field that the whole has too holds only for that choice.
  for (const [name] of [...own, ...parts.flatMap((part) => [...part.fields])]) fields.delete(name);
  for (const source of [...parts.map((part) => part.fields), own]) add(source, 'allOf');
  const required = new Set([
    ...itemsOf(schema.required).filter((name) => typeof name === 'string'),
    ...parts.flatMap((part) => [...part.required]),
    ...[...(choices[0]?.required ?? [])].filter((name) => choices.every((choice) => choice.required.has(name))),
  ]);
  for (const name of required) if (!fields.has(name)) fields.set(name, {});
  return { fields, required, others: schema.additionalProperties };
}

/** The schema is undefined unless every success is JSON with a schema, or is empty. */
function readResponses({ route, operation }: Written, document: ApiDocument) {
  const responses = objectOf(operation.responses);
  const successes = Object.keys(responses).filter((status) => /^2(\d\d|xx)$/i.test(status));
  const contents = successes.map((status) => objectOf(document.follow(responses[status]).content));
  const types = [...new Set(contents.flatMap((content) => Object.keys(content)))].filter((type) =>
    /^[ -~]+$/.test(type),
  );
  const json = types.filter((type) => JSON_TYPE.test(type));
  const accept = json.includes('application/json') ? undefined : (json[0] ?? (types.join(', ') || undefined));
  const schemas = contents.map((content, index) => {
    if (successes[index] === '204' || successes[index] === '205') return { type: 'null' };
    const type = ['application/json', ...json, '*/*'].find((known) => Object.hasOwn(content, known));
    return type === undefined ? undefined : objectOf(content[type]).schema;
  });
  if (route.verb === 'HEAD' || schemas.length === 0 || !schemas.every(isJsonObject))
    return { schema: undefined, accept };
  const distinct = schemas.filter((schema, index) => schemas.findIndex((other) => jsonEquals(other, schema)) === index);
  const schema = distinct.length === 1 ? document.follow(distinct[0]) : { anyOf: distinct };
  return { schema: schema.format === 'binary' ? undefined : schema, accept };
}
