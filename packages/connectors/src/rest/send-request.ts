import type { CallOutcome } from '@belay/engine';
import type { CallRequest } from '@belay/runtime';
import { type Json, parseJson } from '@belay/workflow-model';
import { decodeBody, UnreadableText } from '@belay/workflow-model/charset';
import type { Deadlines } from '../deadlines.ts';
import { FailureError } from '../failure.ts';
import type { HttpClient, HttpResponse } from '../http/http-client.ts';
import { adviceOnNewToken, failureOfBreak, failureOfStatus, type HttpPeer } from '../http/http-failure.ts';
import { readErrorBody, resultBytesOf, retryAfterMs } from '../http/read-response.ts';
import type { Bearer } from '../oauth/bearer.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../results/call-result.ts';
import { unsentIfAwaitingToken, withWriteCheck } from '../write-check.ts';
import { type Address, type BuiltRequest, buildRequest } from './build-request.ts';
import { mayReach } from './guarded-routes.ts';
import type { Operation } from './operation.ts';

interface Destination extends HttpPeer {
  readonly service: string;
  readonly address: Address;
  /** The methods whose requests this call must not make. */
  readonly guarded: readonly Operation[];
  readonly client: HttpClient;
  readonly bearer: Bearer | undefined;
  readonly deadlines: Deadlines;
  readonly resultBytes: number;
}

const TEXT_TYPE = /^text\/|json|\bxml\b|yaml|javascript|urlencoded|charset=/;
const BINARY_TYPE = /^(image|audio|video|font)\/(?!svg)|^application\/(octet-stream|pdf|g?zip|vnd\.openxml)/;

/** Makes one call to an HTTP service, and reads its answer. */
export async function sendRequest(operation: Operation, to: Destination, call: CallRequest): Promise<CallOutcome> {
  let request: BuiltRequest;
  try {
    request = buildRequest(operation, to.address, call);
  } catch (error) {
    if (!(error instanceof FailureError)) throw error;
    const message = `${to.service}.${operation.tool.name} was not called: ${error.message.replace(/(?<!\?)$/, '.')}`;
    return { ...error.failure, message };
  }
  const { url, ...init } = request;
  const other = to.guarded.find((method) => mayReach(url.pathname, to.address.url.pathname, method));
  if (other) {
    const message = `${to.service}.${operation.tool.name} was not called: the service could take its path for that of the method "${other.tool.name}", which has an approval or a limit of its own.`;
    return { kind: 'refused', code: 'bad_argument', message };
  }
  const { bearer } = to;
  const check = call.mayWrite && { mayWrite: call.mayWrite };
  const send = (sent: RequestInit) => to.client.request(url, sent);
  const outcome = await to.deadlines.run(to.source, { ...call, isHeldBack: to.client.isHeldBack }, async (signal) => {
    try {
      const incoming = await withWriteCheck(
        check,
        () => bearer?.request(url, { ...init, signal }, send) ?? send({ ...init, signal }),
      );
      return await readAnswer(incoming, operation, to);
    } catch (error) {
      return failureOfBreak(error, to.source);
    }
  });
  return unsentIfAwaitingToken(check, outcome);
}

/** Rejects if the connection breaks in the middle of a result. */
async function readAnswer(incoming: HttpResponse, operation: Operation, to: Destination): Promise<CallOutcome> {
  const { status, headers } = incoming;
  const { source, resultBytes } = to;
  if (status < 200 || status >= 300) {
    const { reason } = await readErrorBody(incoming);
    if (status === 401 && to.bearer)
      return errorOutcome(
        'service_error',
        `${source} answered HTTP 401${reason && ` (${reason})`}. ${adviceOnNewToken(to.definedAt)}`,
      );
    const failure = failureOfStatus(to, { status, reason, retryAfterMs: retryAfterMs(headers) }, 'service_error');
    // A workflow that handles the error gets the service's own message, and nothing around it.
    return failure.kind === 'error' && reason ? errorOutcome(failure.code, reason) : failure;
  }
  const bytes = await resultBytesOf(incoming, resultBytes);
  if (bytes === undefined) return resultTooLarge(source, resultBytes);
  const body = bytes.length === 0 ? null : valueOfBody(bytes, headers['content-type'], operation);
  if (body === undefined)
    return { kind: 'interrupted', message: `${source} answered HTTP ${status} with JSON that cannot be read.` };
  if (operation.response !== 'full') return limitResult(body, source, resultBytes);
  // A cookie is a credential, and results are stored and shown.
  const shown = Object.entries(headers).flatMap(([name, value = '']) =>
    name === 'set-cookie' ? [] : [[name, value] as const],
  );
  return limitResult({ status, headers: Object.fromEntries(shown), body }, source, resultBytes);
}

/** Undefined if it claims to be JSON and is not. Throws `UnreadableText` if it claims to be text and is not. */
function valueOfBody(bytes: Buffer, contentType: string | undefined, { isPlainPost }: Operation): Json | undefined {
  const type = contentType?.toLowerCase() ?? '';
  const binary = () => ({ content_type: contentType ?? '', base64: bytes.toString('base64') });
  if (!isPlainPost && BINARY_TYPE.test(type)) return binary();
  let text: string;
  try {
    text = decodeBody(bytes, contentType);
  } catch (error) {
    if (error instanceof UnreadableText && type !== '' && !TEXT_TYPE.test(type)) return binary();
    throw error;
  }
  if (text.trim() === '') return null;
  const value = parseJson(text);
  if (value === undefined) return type.includes('json') && !/ndjson|jsonl|json-seq/.test(type) ? undefined : text;
  // Many services give JSON the wrong type. But the text "1.10" is not the number 1.1.
  const isMeantAsJson = isPlainPost || type === '' || type.includes('json') || /^\s*[[{]/.test(text);
  return isMeantAsJson ? value : text;
}
