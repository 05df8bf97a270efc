import { isJsonObject, type Json, parseJson, quoteLongNumbers } from '@belay/workflow-model';

/** The error code of the answer that stands in for one too large to read. It never goes over the wire. */
export const OVERSIZED = -31_413;

/** The same for an answer that cannot be used, and for an error that came without a code. */
export const UNUSABLE = -31_422;
export const NO_CODE = -31_500;

/**
 * Belay's request ids start here: far above those of the SDK, which counts from zero on the same transport, and low
 * enough for a server with 32-bit integers.
 */
export const FIRST_ID = 1_000_000;

const INTERNAL_ERROR = -32_603;

const ID_FIRST = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+)\s*,/;
const ID_LAST = /[,{]\s*"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;
const METHOD_FIRST = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"method"/;

/**
 * The size limit for one message. It is larger than the limit for a result, because a message may hold its result
 * twice, as structured content and as escaped text, and because a tool list must fit however low the result limit is.
 */
export function messageLimit(resultBytes: number): number {
  return 4 * resultBytes + 4 * 2 ** 20;
}

/**
 * Undefined if the text is not JSON. Long numbers become text, except in a list of tools: its schemas are passed on, and
 * a `maximum` must stay a number.
 */
export function parseMessage(text: string): Json | undefined {
  const isToolList = text.includes('"inputSchema"') && !text.includes('"structuredContent"');
  try {
    const value: Json = JSON.parse(isToolList ? text : quoteLongNumbers(text));
    return value;
  } catch {
    return undefined;
  }
}

/** What to read in place of a line that is not UTF-8. If it is an answer, its call ends with an unknown outcome. */
export function standInForGarbled(line: string): string {
  const message = parseJson(line);
  if (!isJsonObject(message) || message.result === undefined) return line;
  const error = {
    code: INTERNAL_ERROR,
    message: 'The answer is not valid UTF-8, which MCP requires on standard output.',
  };
  return JSON.stringify({ jsonrpc: '2.0', id: message.id, error });
}

export function oversizedAnswer(id: Json): string {
  const error = { code: OVERSIZED, message: 'The answer was too large to read. Raise limits.result_size.' };
  return JSON.stringify({ jsonrpc: '2.0', id, error });
}

/**
 * What to read in place of an oversized message, of which only the ends are known, so that it fails its own call
 * and no other. Empty for a notification, and undefined if there is no telling whose it was.
 */
export function standInFor(head: string, tail: string): string | undefined {
  if (METHOD_FIRST.test(head)) return '';
  const id = (ID_FIRST.exec(head) ?? ID_LAST.exec(tail))?.[1];
  return id === undefined ? undefined : oversizedAnswer(Number(id));
}
