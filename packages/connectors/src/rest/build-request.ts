// Turns a call's arguments into an HTTP request. Arguments stay data: none can change the route, add a header, or
// replace what the settings fix. One that would is refused with a `FailureError`, before anything is sent.
import type { CallRequest, ServerSettings } from '@belay/runtime';
import {
  describeType,
  didYouMean,
  isJsonObject,
  type Json,
  type JsonObject,
  numbersForSchema,
  ownField,
} from '@belay/workflow-model';
import type { Body, Operation, Parameter } from './operation.ts';
import { badArgument, inlineText, joinPairs, type Pair, pairsOf, percentEncode } from './styles.ts';

/** The service's `url` and `headers`. */
export interface Address {
  readonly url: URL;
  readonly headers: Headers;
}

export interface BuiltRequest extends Address {
  readonly method: string;
  readonly body: string | null;
}

/**
 * The characters of an idempotency key that are percent-encoded for its header. They include the percent sign, so that
 * two keys never get the same header, and spaces at either end, which HTTP would trim.
 */
const UNFIT_FOR_HEADER = /[^\x20-\x7e]|%|^ | $/gu;

const IS_FIXED = 'is set in belay.yaml, and a call cannot change it';

/**
 * Whether a method's key is escaped in its arguments as it is in its header, so that a probe finds it wherever the
 * service took it from. A plain POST keeps it as it is, since stored runs may have sent it so already.
 */
export function escapesKeyArgument({ transport, tools }: ServerSettings, method: string): boolean {
  const { request, reconcile } = tools.get(method) ?? {};
  return transport.kind === 'rest' && (transport.openapi ?? request ?? reconcile) !== undefined;
}

export function withEscapedKey(call: CallRequest): CallRequest {
  const { idempotencyKey: key } = call;
  const escaped = keyForHeader(key);
  if (escaped === key) return call;
  const values = Object.entries(call.arguments).map(
    ([name, value]) => [name, value === key ? escaped : value] as const,
  );
  return { ...call, arguments: Object.fromEntries(values) };
}

export function buildRequest(operation: Operation, address: Address, call: CallRequest): BuiltRequest {
  const { route, parameters, others, body, fixed = [] } = operation;
  const given = call.arguments;
  const strays = Object.keys(given).filter((key) => !parameters.some(({ argument }) => argument === key));
  for (const key of strays) {
    if (fixed.includes(key)) throw badArgument(key, IS_FIXED);
    // Rails, Laravel and others take this field for the request's verb.
    if (key === '_method' && !operation.isPlainPost) throw badArgument(key, 'could change the verb of the request');
    if (others === 'nowhere' && key !== body?.argument) throw unknownArgument(key, operation);
  }
  const url = new URL(address.url);
  url.pathname = url.pathname.replace(/\/+$/, '') + fillPath(operation, given);

  const values = parameters.flatMap((parameter) => {
    const value = ownField(given, parameter.argument) ?? null;
    if (value === null && parameter.isRequired) throw badArgument(parameter.argument, 'is missing');
    return value === null ? [] : [{ parameter, value }];
  });
  const at = (place: Parameter['in']) => values.filter(({ parameter }) => parameter.in === place);
  const pairsAt = (place: Parameter['in']) =>
    at(place).flatMap(({ parameter, value }) => pairsOf(parameter.name, value, parameter));
  const query = others === 'query' ? strays.flatMap((key) => pairsOf(key, given[key] ?? null)) : [];
  url.search = withPairs(
    [url.search.slice(1), route.query].filter(Boolean).join('&'),
    [...pairsAt('query'), ...query],
    '&',
  );

  const headers = new Headers(address.headers);
  if (!headers.has('accept')) headers.set('accept', operation.accept ?? 'application/json');
  if (call.traceparent) headers.set('traceparent', call.traceparent);
  const key = keyForHeader(call.idempotencyKey);
  headers.set('idempotency-key', key);
  for (const { parameter, value } of at('header')) headers.set(parameter.name, headerText(parameter, value));
  const cookies = pairsAt('cookie');
  if (cookies.length > 0) headers.set('cookie', withPairs(headers.get('cookie') ?? '', cookies, '; '));

  const text = body && bodyText(body, operation, given, strays);
  // A configured type says which kind of JSON the service takes, so it does not apply to other bodies.
  if (body && text !== undefined && !(body.encoding === 'json' && headers.has('content-type')))
    headers.set('content-type', body.mediaType);
  return { url, method: route.verb, headers, body: text ?? null };
}

function unknownArgument(key: string, { tool }: Operation): Error {
  const { properties } = tool.inputSchema;
  const hint = didYouMean(key, isJsonObject(properties) ? Object.keys(properties) : []);
  return badArgument(key, `is not in the OpenAPI document${hint ? `. ${hint}` : ''}`);
}

function fillPath({ route, parameters }: Operation, given: JsonObject): string {
  const fillSegment = (segment: string) => {
    const inSegment = parameters.filter(({ name, in: place }) => place === 'path' && segment.includes(`{${name}}`));
    const filled = segment.replace(/\{([^{}]+)\}/g, (written, key: string) => {
      const parameter = inSegment.find(({ name }) => name === key);
      return parameter ? pathText(parameter, ownField(given, parameter.argument), route.path) : written;
    });
    // No escape keeps these in place: URLs treat %2E as a dot.
    if (inSegment[0] && /^(\.|%2e){1,2}$/i.test(filled))
      throw badArgument(inSegment[0].argument, `cannot be "." or "..", since it is part of the path ${route.path}`);
    return filled;
  };
  return route.path.split('/').map(fillSegment).join('/');
}

function pathText(parameter: Parameter, value: Json | undefined, path: string): string {
  const refuse = (fault: string) =>
    badArgument(parameter.argument, `${fault}, and the path ${path} needs text or a number`);
  if (value === undefined) throw refuse('is missing');
  if (value === null || (typeof value === 'object' && !parameter.mayBeNested))
    throw refuse(`is ${describeType(value)}`);
  const text = inlineText(parameter.name, value, parameter, percentEncode);
  if (value === '' || text === '') throw refuse('is empty');
  return text;
}

function headerText(parameter: Parameter, value: Json): string {
  const text = inlineText(parameter.name, value, parameter, (part) => part);
  if (!/[^\x20-\x7e]/.test(text)) return text;
  throw badArgument(parameter.argument, 'goes in a header, which can hold only printable ASCII');
}

/** Adds pairs to a query or to cookies. Most servers take the last value of a name, so a fixed one cannot be given again. */
function withPairs(fixed: string, pairs: readonly Pair[], separator: '&' | '; '): string {
  const stem = (name: string) => name.trim().replace(/\[.*/s, '').toLowerCase();
  const names = [...new URLSearchParams(separator === '&' ? fixed : fixed.replaceAll(';', '&')).keys()];
  // `filter[status]` may stand beside a fixed `filter[tenant]`, but `filter` or `filter[tenant][0]` may not.
  const overlaps = (a: string, b: string) =>
    stem(a) === stem(b) && (!a.includes('[') || !b.includes('[') || a.startsWith(b) || b.startsWith(a));
  for (const [name] of pairs) if (names.some((other) => overlaps(name, other))) throw badArgument(name, IS_FIXED);
  return [fixed, ...pairs.map((pair) => joinPairs([pair]))].filter(Boolean).join(separator);
}

/** Undefined if no body is sent. `strays` are the arguments that are not parameters. */
function bodyText(body: Body, { tool }: Operation, given: JsonObject, strays: readonly string[]): string | undefined {
  const exact = body.encoding === 'json' ? numbersForSchema(given, tool.inputSchema) : given;
  const values = isJsonObject(exact) ? exact : given;
  if (body.argument !== undefined) {
    const value = ownField(values, body.argument);
    if (value === undefined && body.isRequired) throw badArgument(body.argument, 'is missing');
    if (value === undefined) return undefined;
    if (body.encoding === 'json') return JSON.stringify(value);
    if (typeof value !== 'string') throw badArgument(body.argument, `must be text, but is ${describeType(value)}`);
    return value;
  }
  const fields = new Map(strays.map((key) => [key, values[key] ?? null]));
  for (const { field, argument, isRequired } of body.renamed ?? []) {
    const shared = isRequired ? ownField(values, field) : undefined;
    const value = fields.has(argument) ? fields.get(argument) : shared;
    fields.delete(argument);
    if (value !== undefined) fields.set(field, value);
  }
  if (fields.size === 0 && !body.isRequired) return undefined;
  if (body.encoding === 'json') return JSON.stringify(Object.fromEntries(fields));
  return joinPairs([...fields].flatMap(([name, value]) => pairsOf(name, value, body.styles?.get(name))));
}

export function keyForHeader(key: string): string {
  return key.toWellFormed().replace(UNFIT_FOR_HEADER, encodeURIComponent);
}
