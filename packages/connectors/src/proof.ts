/**
 * What proves that a call had no effect. Proxies, bridges and platforms answer 503, or JSON-RPC's -32603, while the
 * tool is still at work. So this file lists the proofs, and all else is unknown. MCP servers, HTTP services, modules,
 * A2A agents and handoffs all go by it.
 */
import type { Failure } from './failure.ts';

/**
 * - `never_sent`: it did not reach the tool, and is tried again with backoff.
 * - `failed`: the tool failed it, or it was refused. The step's `retries` apply.
 * - `unknown`: it may have had its effect. Only a repeatable call is made again.
 */
export type Proof = 'never_sent' | 'failed' | 'unknown';

/** `code` is that of the step's error, if the call has failed. */
export function failureBy(proof: Proof, code: string, message: string, retryAfterMs?: number): Failure {
  switch (proof) {
    case 'never_sent':
      return { kind: 'not_sent', message, retryAfterMs };
    case 'failed':
      return { kind: 'error', code, message };
    case 'unknown':
      return { kind: 'interrupted', message };
  }
}

/** For any status but a success. A proxy gives 408 and 499 when it stops waiting, and a redirect may follow the work. */
export function proofOfStatus(status: number, unsentStatuses: readonly number[] = []): Proof {
  if (status === 429 || unsentStatuses.includes(status)) return 'never_sent';
  return status >= 400 && status < 500 && status !== 408 && status !== 499 ? 'failed' : 'unknown';
}

export const INVALID_PARAMS = -32_602;
export const INTERNAL_ERROR = -32_603;
export const MISSING_CAPABILITY = -32_021;

/** Parse error, invalid request, and method not found. */
const JSON_RPC_REFUSALS = [-32_700, -32_600, -32_601];
const REFUSALS = {
  // Headers that disagree with the body, a capability that Belay lacks, an unknown revision, and a URL to visit first.
  mcp: new Set<unknown>([...JSON_RPC_REFUSALS, -32_020, MISSING_CAPABILITY, -32_022, -32_042]),
  // Every error that A2A defines but -32006, which says that the agent's own answer was not valid.
  a2a: new Set<unknown>([...JSON_RPC_REFUSALS, -32_001, -32_002, -32_003, -32_004, -32_005, -32_007, -32_008, -32_009]),
};

/** MCP servers also answer "invalid params" for a result that misses its schema, when the tool has already run. */
export function proofOfRpcError(protocol: keyof typeof REFUSALS, code: unknown, mayMeanBadResult = false): Proof {
  if (code === INVALID_PARAMS) return mayMeanBadResult ? 'unknown' : 'failed';
  return REFUSALS[protocol].has(code) ? 'failed' : 'unknown';
}

/** The codes of Node, undici, and the usual clients of HTTP, Postgres and MySQL. */
const NO_CONNECTION = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const BROKEN_CODE =
  /^(ECONNRESET|ECONNABORTED|EPIPE|E(NET|HOST)(RESET|DOWN|UNREACH)|08[0P]0\d|57P0[12])$|^(HPE|UND_ERR|ERR_HTTP2)_|TIME_?D?_?OUT|ABORT|PREMATURE_CLOSE|SOCKET|CONNECTION_LOST|ERR_(NETWORK|CANCELED)/;
const BROKEN_NAME = /Timeout|Abort|(Connection|Network|Socket)\w*Error/;
/** Some libraries give no code, and a module may quote an error in one of its own. */
const BROKEN_MESSAGE =
  /ECONNRESET|EPIPE|ETIMEDOUT|DEADLINE_EXCEEDED|\d UNAVAILABLE|socket hang up|other side closed|fetch failed|^terminated$|(connection|socket) (is |was )?(terminated|reset|closed|lost|ended)|timed out|read timeout|timeout of \d|due to timeout/i;
const MOST_CAUSES = 32;

/** A module's throw is its own answer, unless it says otherwise, or a broken connection, a timeout or a 5xx caused it. */
export function proofOfThrow(thrown: unknown): Proof {
  const causes = causesOf(thrown);
  if (causes.some(({ outcome }) => outcome === 'unknown')) return 'unknown';
  const codes = causes.map(({ code }) => code).filter((code) => typeof code === 'string');
  if (codes.some((code) => BROKEN_CODE.test(code) && !NO_CONNECTION.test(code))) return 'unknown';
  // This is checked before names and messages, because libraries wrap "could not connect" in errors that read like a
  // broken connection.
  if (codes.some((code) => NO_CONNECTION.test(code))) return 'failed';
  return causes.some(looksBroken) ? 'unknown' : 'failed';
}

interface Cause {
  readonly [field: string]: unknown;
}

function looksBroken({ name, type, message, status, statusCode, response }: Cause): boolean {
  const reply: Cause = Object(response);
  const answered = [status, statusCode, reply.status, reply.statusCode].find((value) => typeof value === 'number');
  if (answered !== undefined && answered >= 400 && answered < 600) return proofOfStatus(answered) === 'unknown';
  const isNamedSo = [name, type].some((word) => typeof word === 'string' && BROKEN_NAME.test(word));
  return isNamedSo || (typeof message === 'string' && BROKEN_MESSAGE.test(message));
}

/** The error and those behind it. A module may throw anything, also errors that cause each other. */
function causesOf(thrown: unknown): Cause[] {
  const causes = new Set<Cause>([typeof thrown === 'string' ? { message: thrown } : Object(thrown)]);
  for (const { cause, errors } of causes) {
    const behind: Cause[] = [cause, errors].flat().filter(Boolean).map(Object);
    for (const error of behind) if (causes.size < MOST_CAUSES) causes.add(error);
  }
  return [...causes];
}
