import { OwnRuns, type Problems, Public, problemSchema } from '@belay/platform';
import { DEFAULT_NAMESPACE, namespaceSchema } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import { Controller, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isCertificateCheck } from './read-body.ts';
import { SIGNATURE_HEADERS } from './signatures.ts';
import { type WebhookAnswer, Webhooks, webhookReceiptSchema } from './webhooks.ts';

/** Senders add parameters of their own, so others are let through. */
const hookQuery = z.object({ namespace: namespaceSchema.default(DEFAULT_NAMESPACE) });

@Controller('hooks')
export class HooksController {
  constructor(
    private readonly webhooks: Webhooks,
    private readonly ownRuns: OwnRuns,
  ) {}

  @Post(':workflow_id')
  @Public()
  @HttpCode(202)
  @ApiOperation({
    operationId: 'fireWebhook',
    summary: "Start a run through a workflow's webhook trigger",
    description: `Needs no key, but a signature of Standard Webhooks, Svix, Stripe, Slack, GitHub or Shopify, in one of these headers: ${SIGNATURE_HEADERS.join(', ')}.`,
  })
  @ApiBody({ description: "The run's input, unless the trigger has an `input`.", schema: { type: 'object' } })
  @ApiResponse({
    status: 200,
    description: 'Only for Slack: `{challenge}` for its URL check, and no body for a command or an interaction.',
  })
  @ApiResponse({
    status: 202,
    description: 'Accepted. A repeat of a delivery names the same run.',
    standardSchema: webhookReceiptSchema,
  })
  @ApiResponse({ status: 'default', description: 'A problem (RFC 9457).', standardSchema: problemSchema })
  async receive(
    @Param('workflow_id') id: string,
    @Query({ schema: hookQuery }) { namespace }: z.infer<typeof hookQuery>,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ) {
    if (this.ownRuns.roots) throw new BelayError('not_found', 'Webhooks need belay up or belay gateway.');
    const body = request.rawBody ?? Buffer.alloc(0);
    const converted = Buffer.isBuffer(request.body) ? request.body : body;
    const answer: WebhookAnswer = isCertificateCheck(body)
      ? { status: 200 }
      : await this.webhooks.receive({ namespace, id }, { headers: request.headers, body, converted });
    void reply.status(answer.status).send(answer.body);
  }
}

/** Limits the bodies of webhooks and of keyless answers to `input_size`, since they are read before the sender is known. */
export function limitHookBodies(server: FastifyInstance, settings: Settings, problems: Problems): void {
  const { inputBytes } = settings.limits;
  const message = `The request is larger than ${inputBytes} bytes (limits.input_size).`;
  server.addHook('onRoute', (route) => {
    if (!/^\/(hooks|slack|answer)\//.test(route.url)) return;
    route.bodyLimit = inputBytes;
    route.errorHandler = (error, _request, reply) =>
      problems.send(reply, error.statusCode === 413 ? new BelayError('too_large', message) : error);
  });
}
