import {
  A2AError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import { BelayError } from '@belay/workflow-model';
import type { Exchange } from '../exchange.ts';

const OWN_ERRORS = new Map([
  ['task_not_found', TaskNotFoundError],
  ['task_not_cancelable', TaskNotCancelableError],
  ['task_not_waiting', UnsupportedOperationError],
  ['item_closed', UnsupportedOperationError],
  ['item_changed', UnsupportedOperationError],
  ['already_approved', UnsupportedOperationError],
]);
const BAD_PARAMETERS = [400, 404, 409, 413, 422];

/** A refusal for which A2A has no error of its own, and which therefore travels as an HTTP status. */
class HttpRefusal extends A2AError {
  readonly transport = 'rest';
  readonly statusCode: number;
  override readonly reason: string;

  constructor(statusCode: number, code: string, message: string) {
    super({ message, metadata: { code } });
    this.statusCode = statusCode;
    this.reason = code.toUpperCase();
  }
}

/** The one place where an error becomes A2A. It also sets the headers that go with a status. */
export function toA2AError(error: unknown, { agent, reply }: Exchange): A2AError {
  if (error instanceof A2AError) return error;
  const Own = error instanceof BelayError && OWN_ERRORS.get(error.code);
  if (Own) return new Own(agent.secrets.text(error.message));
  const { status, code, detail } = agent.problems.describe(error);
  if (BAD_PARAMETERS.includes(status)) return new RequestMalformedError({ message: detail, metadata: { code } });
  if (!reply.raw.headersSent) {
    reply.status(status);
    if (status === 429 || status === 503) reply.raw.setHeader('retry-after', '1');
  }
  return new HttpRefusal(status, code, detail);
}
