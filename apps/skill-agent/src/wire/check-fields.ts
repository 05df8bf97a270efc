import { RequestMalformedError } from '@a2a-js/sdk/errors';
import { isJsonObject, type Json } from '@belay/workflow-model';

const names = (text: string) => new Set(text.split(' '));

/** The fields of requests, in both versions. Others, such as `data` and `metadata`, may hold anything. */
const OBJECTS = names(
  'message request configuration taskPushNotificationConfig pushNotificationConfig pushNotification config authentication file',
);
const OBJECT_LISTS = names('parts content');
const SCALAR_LISTS = names('extensions referenceTaskIds acceptedOutputModes schemes');
const BYTES = names('raw bytes fileWithBytes');
const SCALARS = names(
  'tenant id name taskId contextId messageId configId pushNotificationConfigId role kind text url filename mediaType ' +
    'uri fileWithUri mimeType token scheme credentials status statusTimestampAfter pageToken pageSize historyLength includeArtifacts returnImmediately blocking',
);

/**
 * Refuses a field of the wrong shape, such as null among the parts or an object as an id. The SDK decodes a request
 * without checking it, and would fail on these with a JavaScript error.
 */
export function checkFields(fields: Json | undefined, path: readonly string[] = []): void {
  // No request has objects deeper than this, so whatever is there is not read.
  if (fields === undefined || !isJsonObject(fields) || path.length > 4) return;
  for (const [written, value] of Object.entries(fields)) {
    if (value === null) continue;
    // ProtoJSON also takes names in snake case.
    const name = written.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (SCALARS.has(name)) checkScalar(value, [...path, written]);
    else if (BYTES.has(name)) checkBytes(value, [...path, written]);
    else if (OBJECTS.has(name)) checkObject(value, [...path, written]);
    else if (OBJECT_LISTS.has(name) || SCALAR_LISTS.has(name)) {
      if (!Array.isArray(value)) throw malformed([...path, written], 'must be a list');
      const check = OBJECT_LISTS.has(name) ? checkObject : checkScalar;
      value.forEach((item: Json, index) => check(item, [...path, `${written}[${index}]`]));
    }
  }
}

function checkScalar(value: Json, path: readonly string[]): void {
  if (typeof value === 'object' && value !== null) throw malformed(path, 'must not be an object or a list');
}

/** The SDK would skip any other character, and so pass on a damaged file. */
function checkBytes(value: Json, path: readonly string[]): void {
  if (typeof value !== 'string' || /[^\w+/=\s-]/.test(value)) throw malformed(path, 'must be text in base64');
}

function checkObject(value: Json, path: readonly string[]): void {
  if (!isJsonObject(value)) throw malformed(path, 'must be an object');
  checkFields(value, path);
}

function malformed(path: readonly string[], rule: string): RequestMalformedError {
  return new RequestMalformedError(`${path.join('.')} ${rule}.`);
}
