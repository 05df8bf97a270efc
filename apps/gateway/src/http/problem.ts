import { STATUS_CODES } from 'node:http';
import { Infrastructure } from '@belay/platform';
import { BelayError, type Diagnostic, messageOf } from '@belay/workflow-model';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

const STATUSES = new Map(
  Object.entries({
    bad_request: 400,
    unauthorized: 401,
    forbidden: 403,
    not_found: 404,
    item_closed: 409,
    run_ended: 409,
    too_large: 413,
    invalid_request: 422,
    invalid_input: 422,
    invalid_output: 422,
    invalid_workflow: 422,
    database_unavailable: 503,
  }),
);

/** RFC 9457. */
export interface Problem {
  readonly type: 'about:blank';
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  readonly code: string;
  readonly diagnostics?: readonly Diagnostic[];
}

/** The one place where an error becomes HTTP. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly infrastructure: Infrastructure) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const problem = this.describe(error);
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (reply.raw.headersSent) return void reply.raw.destroy();
    if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
    if (problem.status === 503) reply.header('retry-after', '1');
    void reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
  }

  describe(error: unknown): Problem {
    const { logger, secrets } = this.infrastructure;
    const known = error instanceof BelayError ? STATUSES.get(error.code) : undefined;
    if (error instanceof BelayError && known) {
      const { code, message, diagnostics } = error;
      return { ...problemOf(known, code, secrets.text(message)), ...(diagnostics.length > 0 && { diagnostics }) };
    }
    const status = frameworkStatus(error);
    if (status) return problemOf(status, status === 404 ? 'not_found' : 'bad_request', secrets.text(messageOf(error)));
    logger.error({ stack: error instanceof Error ? error.stack : String(error) }, 'A request failed');
    return problemOf(500, 'internal_error', "Belay failed on this request. The server's log says why.");
  }
}

function problemOf(status: number, code: string, detail: string): Problem {
  return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, detail, code };
}

/** Nest's and Fastify's own refusals of a request. */
function frameworkStatus(error: unknown): number | undefined {
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : error instanceof Error && 'statusCode' in error && error.statusCode;
  return typeof status === 'number' && status >= 400 && status < 500 ? status : undefined;
}
