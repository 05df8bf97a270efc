import { isJsonList, isJsonObject, type Json, type JsonObject } from '@belay/workflow-model';

/** The three forms that a request can have. 0.3 has one for each binding. */
export type Dialect = '1.0' | '0.3 JSON-RPC' | '0.3 HTTP+JSON';

/** These hold the caller's own values, in which a null means something. */
const VALUE_FIELDS = new Set(['data', 'metadata']);
/** No request has a field of its own deeper than this. */
const DEEPEST_FIELD = 8;
/** Only an exposed agent has a use for these, and the SDK throws if one is not a list. */
const HINT_LISTS = new Set(['extensions', 'referenceTaskIds', 'acceptedOutputModes']);

/**
 * Rewrites a request's parameters into the one form that the SDK reads. Clients write null for a field that they leave
 * out, omit a part's `kind`, and mix the two spellings of a role.
 */
export function tidyRequest(params: Json, dialect: Dialect): Json {
  const request = dropUnusedFields(params ?? {});
  if (!isJsonObject(request)) return request;
  // The SDK throws on a request to save a push configuration that holds none. An empty one is refused for its url.
  if (!isJsonObject(request.message))
    return dialect === '0.3 JSON-RPC' ? { pushNotificationConfig: {}, ...request } : request;
  return { ...request, message: tidyMessage(request.message, dialect) };
}

/**
 * For saving a push configuration over HTTP+JSON of 0.3. The JavaScript SDK sends the configuration, and the Python SDK
 * a request that holds it. Neither need name the task, which is in the address.
 */
export function tidyOldPushConfig(body: Json, taskId: string): Json {
  const request = isJsonObject(body) ? body : {};
  const config = isJsonObject(request.config) ? request.config : request;
  return { name: `tasks/${taskId}/pushNotificationConfigs/${taskId}`, pushNotificationConfig: {}, ...config };
}

/** Leaves out nulls, and `HINT_LISTS` that are not lists of text, at every level of the request, but not inside the caller's own values. */
function dropUnusedFields(value: Json, depth = 0): Json {
  if (depth > DEEPEST_FIELD) return value;
  const inner = (item: Json) => dropUnusedFields(item, depth + 1);
  if (isJsonList(value)) return value.filter((item) => item !== null).map(inner);
  if (!isJsonObject(value)) return value;
  const isTexts = (item: Json) => isJsonList(item) && item.every((one) => typeof one === 'string');
  const present = Object.entries(value).filter(
    ([name, item]) => item !== null && (!HINT_LISTS.has(name) || isTexts(item)),
  );
  return Object.fromEntries(present.map(([name, item]) => [name, VALUE_FIELDS.has(name) ? item : inner(item)]));
}

function tidyMessage(given: JsonObject, dialect: Dialect): JsonObject {
  const isUser = given.role === 'user' || given.role === 'ROLE_USER';
  const message = isUser ? { ...given, role: dialect === '0.3 JSON-RPC' ? 'user' : 'ROLE_USER' } : given;
  const { parts } = given;
  if (dialect === '1.0' || !isJsonList(parts)) return message;
  const each = (tidy: (part: JsonObject) => Json) => parts.map((part) => (isJsonObject(part) ? tidy(part) : part));
  if (dialect === '0.3 JSON-RPC') return { ...message, parts: each(withKind) };
  // The specification of 0.3 shows this binding with the message of JSON-RPC, while the SDKs use that of its .proto file.
  return { content: each(asProtoPart), ...message };
}

function withKind(part: JsonObject): JsonObject {
  const kind = part.kind ?? ['data', 'file'].find((name) => name in part) ?? 'text';
  if (kind !== 'file') return { ...part, kind };
  // The SDK throws on a file with no content. One with an empty address is refused later, by its place.
  const { file = null } = part;
  const hasContent = isJsonObject(file) && typeof ('bytes' in file ? file.bytes : file.uri) === 'string';
  return { ...part, kind, file: hasContent ? file : { uri: '' } };
}

function asProtoPart(part: JsonObject): JsonObject {
  if ('data' in part) return { ...part, data: { data: part.data ?? null } };
  const { file = null } = part;
  if (!isJsonObject(file)) return part;
  const { bytes, uri, ...rest } = file;
  return {
    ...part,
    file: {
      ...rest,
      ...(bytes !== undefined && { fileWithBytes: bytes }),
      ...(uri !== undefined && { fileWithUri: uri }),
    },
  };
}
