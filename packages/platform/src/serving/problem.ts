import { STATUS_CODES } from 'node:http';
import { ClientGone, diagnosticSchema, Logger, SecretMask, StillRunning } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BelayError, messageOf } from '@belay/workflow-model';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import { errorCodes, type FastifyReply } from 'fastify';
import { z } from 'zod';
import { PublicUrl } from '../nest/process-facts.ts';
import { challengeOf } from './protected-resource.ts';
import { bodyLimitOf } from './request-body.ts';

/** The HTTP status of each code that a caller can get. Any other error is an `internal_error`. */
export const PROBLEM_STATUSES = new Map(
  Object.entries({
    bad_request: 400,
    bad_signature: 401,
    unauthorized: 401,
    forbidden: 403,
    denied: 403,
    not_found: 404,
    item_closed: 409,
    item_changed: 409,
    already_approved: 409,
    // Nothing throws it, but it is in the published list of codes.
    unknown_outcome: 409,
    not_retryable: 409,
    out_of_order: 409,
    run_ended: 409,
    session_in_use: 409,
    thread_in_use: 409,
    workflow_exists: 409,
    revision_changed: 412,
    too_large: 413,
    contains_secret: 422,
    expression_error: 422,
    idempotency_key_reused: 422,
    invalid_cases: 422,
    invalid_request: 422,
    invalid_input: 422,
    invalid_output: 422,
    invalid_workflow: 422,
    too_costly: 422,
    upgrade_required: 426,
    rate_limited: 429,
    too_many_events: 429,
    too_many_held_calls: 429,
    too_many_streams: 429,
    server_down: 502,
    database_unavailable: 503,
    issuer_unavailable: 503,
    server_busy: 503,
    server_stopping: 503,
    webhook_unavailable: 503,
  }),
);

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string(),
    diagnostics: z.array(diagnosticSchema).optional(),
    run_id: z.uuid().optional().describe('A run that was started, and goes on.'),
  })
  .meta({ id: 'Problem' });

type Problem = z.infer<typeof problemSchema>;

/** The one place where an error becomes an HTTP problem. The other protocols build their errors from its description. */
@Catch()
export class Problems implements ExceptionFilter {
  constructor(
    private readonly settings: Settings,
    private readonly secrets: SecretMask,
    private readonly publicUrl: PublicUrl,
    private readonly logger: Logger,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(host.switchToHttp().getResponse<FastifyReply>(), error);
  }

  send(reply: FastifyReply, error: unknown): void {
    const problem = this.describe(error);
    if (reply.raw.headersSent) return void reply.raw.destroy();
    if (problem.code === 'bad_signature') reply.header('www-authenticate', 'Webhook-Signature');
    else if (problem.status === 401)
      reply.header('www-authenticate', challengeOf(this.settings, this.publicUrl, reply.request));
    if (problem.status === 429 || problem.status === 503) reply.header('retry-after', '1');
    // Fastify would close the connection, and a client that is still sending would get a broken pipe instead of this.
    if (problem.status === 413) reply.removeHeader('connection');
    if (problem.run_id) reply.header('location', `/runs/${problem.run_id}`);
    void reply.status(problem.status).type('application/problem+json').send(JSON.stringify(problem));
  }

  describe(error: unknown): Problem {
    const { logger, secrets, settings } = this;
    const known = error instanceof BelayError ? PROBLEM_STATUSES.get(error.code) : undefined;
    if (error instanceof BelayError && known) {
      const { code, message, diagnostics } = error;
      return {
        ...problemOf(known, code, secrets.text(message)),
        ...(diagnostics.length > 0 && { diagnostics: [...diagnostics] }),
        ...(error instanceof StillRunning && { run_id: error.runId }),
      };
    }
    if (error instanceof ClientGone) return problemOf(400, 'bad_request', error.message);
    const status = frameworkStatus(error);
    if (status === 413) {
      const detail = `The request is larger than ${bodyLimitOf(settings)} bytes (twice limits.document_size, and limits.input_size).`;
      return problemOf(status, 'too_large', detail);
    }
    if (error instanceof errorCodes.FST_ERR_BAD_URL)
      return problemOf(
        400,
        'bad_request',
        'The address has a % that starts no valid UTF-8 escape. Write % itself as %25.',
      );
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
