import type { IncomingMessage } from 'node:http';
import { type CallOutcome, quoteInexactNumbers } from '@belay/engine';
import { parseJson } from '@belay/workflow-model';
import type { Failure } from '../failure.ts';
import { boundedBody } from '../http/bounded-body.ts';
import { readErrorBody } from '../http/error-body.ts';
import { errorOutcome, limitResult, resultTooLarge } from '../results/result-limit.ts';

/** Indentation and `\u` escapes make JSON text longer than the value that it holds. */
const TEXT_PER_VALUE = 6;
/** A proxy lost track of the request. The last two are Cloudflare's. */
const GATEWAY_FAILURES = new Set([502, 504, 520, 524]);

/** Rejects if the connection breaks in the middle of a result. */
export async function readAnswer(incoming: IncomingMessage, source: string, resultBytes: number): Promise<CallOutcome> {
  const status = incoming.statusCode ?? 500;
  const answered = `${source} answered HTTP ${status}`;
  const type = incoming.headers['content-type']?.toLowerCase() ?? '';
  const failure = explainStatus(status, answered);
  if (failure) {
    incoming.destroy();
    return failure;
  }
  if (status >= 400) {
    const { reason } = await readErrorBody(incoming);
    return errorOutcome('service_error', reason || `${answered}, and gave no reason.`);
  }
  const text = await boundedBody(incoming, TEXT_PER_VALUE * resultBytes);
  if (text === undefined) return resultTooLarge(source, resultBytes);
  if (text.trim() === '') return { kind: 'result', value: null };
  const value = parseJson(text);
  if (value === undefined) {
    if (type.includes('json')) return { kind: 'interrupted', message: `${answered} with JSON that cannot be read.` };
    return limitResult(text, source, resultBytes);
  }
  const exact = quoteInexactNumbers(text);
  return limitResult(exact === text ? value : (parseJson(exact) ?? text), source, resultBytes);
}

/** For the statuses that are not the service's own answer to the call. */
function explainStatus(status: number, answered: string): Failure | undefined {
  if (status === 429 || status === 503) {
    return { kind: 'not_sent', message: `${answered}: it takes no calls at the moment.` };
  }
  if (GATEWAY_FAILURES.has(status)) {
    return { kind: 'interrupted', message: `${answered}: a proxy got no answer, so the call may have been made.` };
  }
  if (status < 300 || status >= 400) return undefined;
  const message = `${answered}, a redirect, which Belay does not follow. Give the final url under services in belay.yaml.`;
  // Any other redirect may come after the work is done, as a 303 usually does.
  const isTurnedAway = status === 307 || status === 308;
  return isTurnedAway ? { kind: 'refused', code: 'request_rejected', message } : { kind: 'interrupted', message };
}
