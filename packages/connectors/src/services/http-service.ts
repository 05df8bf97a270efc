import type { CallOutcome } from '@belay/engine';
import type { PreparedCall, ServiceSettings, Unprepared } from '@belay/runtime';
import { parseJson } from '@belay/workflow-model';
import { asUnprepared, FailureError } from '../failure.ts';
import { httpAddress } from '../http/http-address.ts';
import type { HttpResponse } from '../http/http-client.ts';
import { failureOfBreak, failureOfStatus, type HttpPeer } from '../http/http-failure.ts';
import { readErrorBody, resultBody, retryAfterMs } from '../http/read-response.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../results/call-result.ts';
import type { ServiceContext } from './service-context.ts';

/**
 * The characters of an idempotency key that are percent-encoded for its header. They include the percent sign, so that
 * two keys never get the same header, and spaces at either end, which HTTP would trim.
 */
const UNFIT_FOR_HEADER = /[^\x20-\x7e]|%|^ | $/gu;

export function prepareHttpCall(
  settings: Extract<ServiceSettings, { kind: 'http' }>,
  method: string,
  { name, client, deadlines, resultBytes }: ServiceContext,
): PreparedCall | Unprepared {
  // "", "." and ".." cannot be a segment of a path, even escaped: URLs treat %2E as a dot.
  if (/^\.{0,2}$/.test(method)) {
    const message = `"${method}" cannot be a method of the service "${name}". Name the last part of its path.`;
    return { kind: 'refused', code: 'unknown_method', message };
  }
  const definedAt = `services.${name} in belay.yaml`;
  let address: ReturnType<typeof httpAddress>;
  try {
    address = httpAddress(settings, `The service "${name}"`, definedAt);
  } catch (error) {
    if (error instanceof FailureError) return asUnprepared(error.failure);
    throw error;
  }
  const { url } = address;
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${encodeURIComponent(method.toWellFormed())}`;
  // Only the origin is ever shown, since some services put a key in the path.
  const source = `The service "${name}" at ${url.origin}`;
  const peer = { source, definedAt, unsentStatuses: settings.unsentStatuses };
  return {
    kind: 'prepared',
    policy: {},
    send: (request) =>
      deadlines.run(source, { ...request, isHeldBack: client.isHeldBack }, async (signal) => {
        const headers = new Headers(address.headers);
        if (!headers.has('accept')) headers.set('accept', 'application/json');
        if (!headers.has('content-type')) headers.set('content-type', 'application/json');
        if (request.traceparent) headers.set('traceparent', request.traceparent);
        headers.set(
          'idempotency-key',
          request.idempotencyKey.toWellFormed().replace(UNFIT_FOR_HEADER, encodeURIComponent),
        );
        try {
          const body = JSON.stringify(request.arguments);
          return await readAnswer(
            await client.request(url, { method: 'POST', headers, body, signal }),
            peer,
            resultBytes,
          );
        } catch (error) {
          return failureOfBreak(error, source);
        }
      }),
  };
}

/** Rejects if the connection breaks in the middle of a result. */
async function readAnswer(incoming: HttpResponse, peer: HttpPeer, resultBytes: number): Promise<CallOutcome> {
  const { status, headers } = incoming;
  const { source } = peer;
  if (status < 200 || status >= 300) {
    const { reason } = await readErrorBody(incoming);
    const failure = failureOfStatus(peer, { status, reason, retryAfterMs: retryAfterMs(headers) }, 'service_error');
    // A workflow that handles the error gets the service's own message, and nothing around it.
    return failure.kind === 'error' && reason ? errorOutcome(failure.code, reason) : failure;
  }
  const text = await resultBody(incoming, resultBytes);
  if (text === undefined) return resultTooLarge(source, resultBytes);
  if (text.trim() === '') return { kind: 'result', value: null };
  const value = parseJson(text);
  if (value !== undefined) return limitResult(value, source, resultBytes);
  if (headers['content-type']?.toLowerCase().includes('json'))
    return { kind: 'interrupted', message: `${source} answered HTTP ${status} with JSON that cannot be read.` };
  return limitResult(text, source, resultBytes);
}
