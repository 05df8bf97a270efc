import type { IncomingMessage } from 'node:http';
import type { Failure } from '../failure.ts';
import { REASON_LENGTH, readErrorBody } from './error-body.ts';
import { retryAfterMs } from './retry-after.ts';

/** A proxy lost track of the request. The last two are Cloudflare's. */
const GATEWAY_FAILURES = new Set([502, 504, 520, 524]);

/** For the statuses that are no answer to a call, and only tell whether it arrived. `section` is one of belay.yaml's. */
export async function explainDelivery(
  incoming: IncomingMessage,
  answered: string,
  section: string,
  canHaveEffect = true,
): Promise<Failure | undefined> {
  const { statusCode: status = 500, headers } = incoming;
  if (status === 429 || status === 503) {
    const { reason } = await readErrorBody(incoming);
    const message = `${answered}: ${reason.slice(0, REASON_LENGTH) || 'it takes no calls at the moment.'}`;
    return { kind: 'not_sent', message, retryAfterMs: retryAfterMs(headers) };
  }
  if (GATEWAY_FAILURES.has(status)) {
    return { kind: 'interrupted', message: `${answered}: a proxy got no answer, so the call may have been made.` };
  }
  if (status < 300 || status >= 400) return undefined;
  const message = `${answered}, a redirect, which Belay does not follow. Give the final url under ${section} in belay.yaml.`;
  // Any other redirect may come after the work is done, as a 303 usually does.
  const isTurnedAway = status === 307 || status === 308 || !canHaveEffect;
  return isTurnedAway ? { kind: 'refused', code: 'request_rejected', message } : { kind: 'interrupted', message };
}
