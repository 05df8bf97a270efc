import { OwnRuns, type Problems, Public, parseJsonBody, parseJsonText, problemSchema } from '@belay/platform';
import { DEFAULT_NAMESPACE, namespaceSchema } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { BelayError, decodeText, type Json } from '@belay/workflow-model';
import { Controller, HttpCode, Param, Post, Query, Req } from '@nestjs/common';
import { ApiBody, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { Webhooks, webhookReceiptSchema } from './webhooks.ts';

/** Senders add parameters of their own, so others are let through. */
const hookQuery = z.object({ namespace: namespaceSchema.default(DEFAULT_NAMESPACE) });

const FORM_START = 'payload=';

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
    description:
      'Needs no key, but a signature: webhook-id, webhook-timestamp and webhook-signature (Standard Webhooks), or X-Hub-Signature-256 (GitHub).',
  })
  @ApiBody({ description: "The run's input.", schema: { type: 'object' } })
  @ApiResponse({
    status: 202,
    description: 'Accepted. A repeat of a delivery names the same run.',
    standardSchema: webhookReceiptSchema,
  })
  @ApiResponse({ status: 'default', description: 'A problem (RFC 9457).', standardSchema: problemSchema })
  receive(
    @Param('workflow_id') id: string,
    @Query({ schema: hookQuery }) { namespace }: z.infer<typeof hookQuery>,
    @Req() request: FastifyRequest,
  ) {
    if (this.ownRuns.roots) throw new BelayError('not_found', 'Webhooks need belay up or belay gateway.');
    // Verify the raw bytes, since `body` may have been converted to UTF-8.
    const signed = { headers: request.headers, body: request.rawBody ?? Buffer.alloc(0) };
    const body = Buffer.isBuffer(request.body) ? request.body : Buffer.alloc(0);
    return this.webhooks.receive({ namespace, id }, signed, () => inputOf(body));
  }
}

/** Parses the body as JSON. By default GitHub instead sends a form, with the JSON in its `payload` field. */
function inputOf(body: Buffer): Json {
  if (body.toString('latin1', 0, FORM_START.length) !== FORM_START) return parseJsonBody(body);
  const [field = ''] = decodeForm(body).slice(FORM_START.length).split('&');
  return parseJsonText(decodeField(field), "The form's payload");
}

function decodeForm(body: Buffer): string {
  const { text, fault } = decodeText(body);
  if (fault) throw new BelayError('bad_request', 'The form has bytes that are not UTF-8. Send it as UTF-8.');
  return text;
}

/** `URLSearchParams` is not used, because it silently turns an escape that is not UTF-8 into U+FFFD. */
function decodeField(field: string): string {
  try {
    return decodeURIComponent(field.replaceAll('+', ' '));
  } catch {
    throw new BelayError('bad_request', "The form's payload has a percent escape that is not UTF-8.");
  }
}

/** Limits webhook bodies to the size of a run's input, since they are read before the sender is authenticated. */
export function limitHookBodies(server: FastifyInstance, settings: Settings, problems: Problems): void {
  const { inputBytes } = settings.limits;
  const message = `The request is larger than ${inputBytes} bytes (limits.input_size).`;
  server.addHook('onRoute', (route) => {
    if (!route.url.startsWith('/hooks/')) return;
    route.bodyLimit = inputBytes;
    route.errorHandler = (error, _request, reply) =>
      problems.send(reply, error.statusCode === 413 ? new BelayError('too_large', message) : error);
  });
}
