import { isUtf8 } from 'node:buffer';
import { BelayError, messageOf, parseJsonOrThrow } from '@belay/workflow-model';
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PARSE_ERROR,
  PROTOCOL_VERSION_META_KEY,
  parseJSONRPCMessage,
  SdkHttpError,
} from '@modelcontextprotocol/client';

/** The official clients close the connection, with all its calls, at a line of 10 MiB. */
const LONGEST_LINE = 10 * 1024 * 1024 - 65_536;

/**
 * Parses a line as one message, or a batch as 2025-03-26 allows. For anything else, `refusal` is the error line to
 * write back.
 */
export function readLine(line: Buffer): { messages: JSONRPCMessage[]; refusal?: string } {
  if (!isUtf8(line)) return refuse(PARSE_ERROR, 'The line is not UTF-8, which MCP requires.');
  let value: unknown;
  try {
    value = parseJsonOrThrow(line.toString());
  } catch (error) {
    return refuse(PARSE_ERROR, `The line is not JSON: ${messageOf(error)}`);
  }
  try {
    return { messages: (Array.isArray(value) ? value : [value]).map((message) => parseJSONRPCMessage(message)) };
  } catch {
    return refuse(INVALID_REQUEST, 'The line is not a JSON-RPC 2.0 message.');
  }
}

function refuse(code: number, message: string) {
  return { messages: [], refusal: `${JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } })}\n` };
}

/** Serialises a message as a line. A reply to `request` that is too long for the client is replaced with an error. */
export function lineFor(message: JSONRPCMessage, request: JSONRPCRequest | undefined): string {
  const line = `${JSON.stringify(message)}\n`;
  if (!request || Buffer.byteLength(line) <= LONGEST_LINE) return line;
  const caseId = /"caseId":"([\da-f-]{36})"/.exec(line)?.[1];
  const advice = `The call was carried out. Read its result over HTTP${caseId ? `, or with: belay runs show ${caseId}` : '.'}`;
  const error = new BelayError(
    'too_large',
    `The answer is over the 10 MiB that a client takes on standard output. ${advice}`,
  );
  return `${JSON.stringify(failureFor(request, error))}\n`;
}

/** The answer to a request that the server did not answer. A tool call fails as the server's own tools do. */
export function failureFor({ id, method, params }: JSONRPCRequest, thrown: unknown): JSONRPCMessage {
  const refusal = rpcErrorIn(thrown);
  const error = {
    code: thrown instanceof BelayError ? thrown.code : 'bad_request',
    message: refusal?.message ?? messageOf(thrown),
  };
  if (method !== 'tools/call') return { jsonrpc: '2.0', id, error: refusal ?? { ...error, code: INTERNAL_ERROR } };
  const content = [{ type: 'text', text: JSON.stringify({ error }) }];
  const kind = params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined && { resultType: 'complete' };
  return { jsonrpc: '2.0', id, result: { ...kind, content, structuredContent: { error }, isError: true } };
}

/** Turns a problem document of the HTTP API into an error. */
export function refusalIn(problem: unknown): BelayError {
  const { code, detail }: Record<string, unknown> = Object(problem);
  return new BelayError(String(code), String(detail));
}

/** A JSON-RPC error that came with an HTTP error status, as "method not found" does in 2026-07-28. */
function rpcErrorIn(thrown: unknown): { code: number; message: string } | undefined {
  if (!(thrown instanceof SdkHttpError)) return undefined;
  try {
    const { error }: { error?: { code: number; message: string } } = JSON.parse(String(thrown.data.text));
    return error;
  } catch {
    return undefined;
  }
}
