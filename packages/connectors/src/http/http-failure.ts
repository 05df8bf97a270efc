import { errorCode, messageOf } from '@belay/workflow-model';
import { UnreadableText } from '@belay/workflow-model/charset';
import { type Failure, FailureError } from '../failure.ts';
import { failureBy, proofOfStatus } from '../proof.ts';
import { NeverSent } from './http-client.ts';
import { REASON_LENGTH } from './read-response.ts';

/** The other end of a request: an MCP server, a service or an A2A agent. */
export interface HttpPeer {
  /** The subject of a sentence, such as `The service "Stock" at http://stock`. */
  readonly source: string;
  /** Such as `services.Stock in belay.yaml`. */
  readonly definedAt: string;
  readonly unsentStatuses?: readonly number[] | undefined;
  readonly hasOAuth?: boolean;
}

export interface FailedStatus {
  readonly status: number;
  /** The peer's own words, or empty. */
  readonly reason: string;
  readonly retryAfterMs?: number | undefined;
}

/** For a request that got no whole answer. Only one of which no byte was written is known to have had no effect. */
export function failureOfBreak(error: unknown, source: string): Failure {
  if (error instanceof FailureError) return error.failure;
  if (error instanceof NeverSent) {
    const message = `${source} cannot be reached (${error.message}). Check that it is running, and its url.`;
    return { kind: 'not_sent', message };
  }
  if (error instanceof UnreadableText)
    return { kind: 'interrupted', message: `${source} gave a reply that cannot be read: ${error.message}` };
  return { kind: 'interrupted', message: `${source} broke the connection (${errorCode(error) ?? messageOf(error)}).` };
}

/** For any status but a success. `code` is that of the step's error, if the status proves that the call failed. */
export function failureOfStatus(peer: HttpPeer, { status, reason, retryAfterMs }: FailedStatus, code: string): Failure {
  const proof = proofOfStatus(status, peer.unsentStatuses);
  const unexplained = proof === 'never_sent' ? ': it takes no calls at the moment.' : ', and gave no reason.';
  const said = reason ? `: ${reason.slice(0, REASON_LENGTH)}` : unexplained;
  const message = isRedirect(status) ? redirected(peer, status) : `${peer.source} answered HTTP ${status}${said}`;
  const failure = failureBy(proof, code, message, retryAfterMs);
  return failure.kind === 'interrupted' && [502, 503, 504].includes(status) ? { ...failure, isOutage: true } : failure;
}

/** For a handshake, a list or a card. These have no effect, so a redirect is only a mistake in the settings. */
export function refusalOfRedirect(peer: HttpPeer, status: number): Failure | undefined {
  return isRedirect(status)
    ? { kind: 'refused', code: 'request_rejected', message: redirected(peer, status) }
    : undefined;
}

function isRedirect(status: number): boolean {
  return status >= 300 && status < 400;
}

function redirected({ source, definedAt }: HttpPeer, status: number): string {
  return `${source} answered HTTP ${status}, a redirect, which Belay does not follow. Give the final url under ${definedAt}.`;
}

/** For a 401 from a peer that has `oauth`, which is only reported after a refresh. */
export function adviceOnNewToken(definedAt: string): string {
  return `It refused a new OAuth token too. Check that the provider issues tokens for this server, and the oauth under ${definedAt}.`;
}
