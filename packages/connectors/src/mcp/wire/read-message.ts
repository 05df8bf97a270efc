// Every message from a server passes through here, whatever its transport. Many servers write null for a field that they
// leave out, and the SDK would refuse the whole message for it. A tool's own data and schemas are never touched.
import { isJsonList, isJsonObject, type Json, type JsonObject, quote, withoutNulls } from '@belay/workflow-model';
import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/client';
import { textOfError } from '../reply.ts';
import { FIRST_ID, NO_CODE, UNUSABLE } from './inbound.ts';

const jsonrpc = '2.0';

/** The message as the specification would have it. Undefined if it is no message, or an answer to nothing. */
export function readMessage(value: Json | undefined): JsonObject | undefined {
  if (!isJsonObject(value)) return undefined;
  const { id: given, method, params, result, error } = value;
  const hasId = typeof given === 'string' || typeof given === 'number';
  if (typeof method === 'string' && method !== '' && !result && !error)
    return { jsonrpc, ...(hasId && { id: given }), method, ...(isJsonObject(params) && { params: fieldsOf(params) }) };
  if (!hasId) return undefined;
  const id = numberIn(given) ?? given;
  // Go writes an empty error where it means none.
  const isEmpty = isJsonObject(error) && isJsonObject(result) && !error.code && !error.message;
  if (error && !isEmpty) return { jsonrpc, id, error: errorIn(error) };
  if (!isJsonObject(result)) return unusableAnswer(id, 'it has neither a "result" object nor an "error"');
  if (typeof id === 'number' && id >= FIRST_ID) return { jsonrpc, id, result: fieldsOf(result) };
  // What is left answers the SDK's own requests. Of those, only `initialize` has a number for its id.
  if (typeof id === 'number') return handshakeIn(id, result);
  return { jsonrpc, id, result: isJsonList(result.supportedVersions) ? discoveryIn(result) : fieldsOf(result) };
}

/** Stands in for an answer that cannot be used. `why` is a clause that names the field. */
export function unusableAnswer(id: Json, why: string): JsonObject {
  return { jsonrpc, id, error: { code: UNUSABLE, message: why } };
}

function fieldsOf(holder: JsonObject): JsonObject {
  const fields = withoutNulls(holder);
  if (fields._meta === undefined) return fields;
  const { _meta, ...rest } = fields;
  return isJsonObject(_meta) ? { ...rest, _meta: withoutNulls(_meta) } : rest;
}

/** Some servers write a number as text. */
function numberIn(value: Json | undefined): number | undefined {
  const number = typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && Number.isSafeInteger(number) ? number : undefined;
}

function errorIn(error: Json): JsonObject {
  if (!isJsonObject(error)) return { code: NO_CODE, message: textOfError({ message: error }) };
  const { code, data = null } = error;
  return { code: numberIn(code) ?? NO_CODE, message: textOfError(error), ...(data !== null && { data }) };
}

/** Keeps only what Belay uses of a handshake, so that no other field can fail it. */
function handshakeIn(id: number, { protocolVersion, capabilities, instructions }: JsonObject): JsonObject {
  if (typeof protocolVersion !== 'string') return unusableAnswer(id, '"protocolVersion" is missing, or is not text');
  if (!SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion))
    return unusableAnswer(id, `"protocolVersion" is ${quote(protocolVersion)}, a revision that Belay does not speak`);
  const serverInfo = { name: '', version: '' };
  return {
    jsonrpc,
    id,
    result: {
      protocolVersion,
      capabilities: capabilitiesIn(capabilities),
      serverInfo,
      ...instructionsIn(instructions),
    },
  };
}

function instructionsIn(instructions: Json | undefined): JsonObject {
  return typeof instructions === 'string' ? { instructions } : {};
}

function discoveryIn({ supportedVersions = [], capabilities, instructions }: JsonObject): JsonObject {
  return {
    ...instructionsIn(instructions),
    resultType: 'complete',
    supportedVersions: [supportedVersions].flat().filter((version) => typeof version === 'string'),
    capabilities: capabilitiesIn(capabilities),
  };
}

function capabilitiesIn(capabilities: Json | undefined): JsonObject {
  const { tools, resources, prompts } = isJsonObject(capabilities) ? capabilities : {};
  const read = (list: Json | undefined) => ({ listChanged: isJsonObject(list) && list.listChanged === true });
  return {
    tools: read(tools),
    ...(resources
      ? {
          resources: {
            ...read(resources),
            ...(isJsonObject(resources) && resources.subscribe === true && { subscribe: true }),
          },
        }
      : {}),
    ...(prompts ? { prompts: read(prompts) } : {}),
  };
}
