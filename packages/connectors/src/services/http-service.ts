import type { PreparedCall, ServiceSettings, Unprepared } from '@belay/runtime';
import { asUnprepared, FailureError } from '../failure.ts';
import { explainBreak } from '../http/explain-break.ts';
import { httpAddress } from '../http/http-address.ts';
import { readAnswer } from './http-answer.ts';
import type { ServiceContext } from './service-context.ts';

/** The percent sign is among them so that two keys never become one. Spaces at the ends would be trimmed. */
const UNFIT_FOR_HEADER = /[^\x20-\x7e]|%|^ | $/gu;

export function prepareHttpCall(
  settings: Extract<ServiceSettings, { kind: 'http' }>,
  method: string,
  { name, client, deadlines, resultBytes }: ServiceContext,
): PreparedCall | Unprepared {
  // No spelling keeps these as a segment: URLs resolve %2E as they do a dot.
  if (/^\.{0,2}$/.test(method)) {
    const message = `"${method}" cannot be a method of the service "${name}". Name the last part of its path.`;
    return { kind: 'refused', code: 'unknown_method', message };
  }
  let address: ReturnType<typeof httpAddress>;
  try {
    address = httpAddress(settings, `The service "${name}"`, `services.${name} in belay.yaml`);
  } catch (error) {
    if (error instanceof FailureError) return asUnprepared(error.failure);
    throw error;
  }
  const { url } = address;
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/${encodeURIComponent(method.toWellFormed())}`;
  // Only the origin is ever shown, since some services put a key in the path.
  const source = `The service "${name}" at ${url.origin}`;
  return {
    kind: 'prepared',
    policy: {},
    send: (request) =>
      deadlines.run(source, request, async (signal) => {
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
            source,
            resultBytes,
          );
        } catch (error) {
          return explainBreak(error, source);
        }
      }),
  };
}
