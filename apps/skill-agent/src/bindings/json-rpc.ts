import { once } from 'node:events';
import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext, validateVersion } from '@a2a-js/sdk/server';
import { beginEventStream, parseJsonBody } from '@belay/platform';
import { isJsonObject, type Json, type JsonObject, messageOf } from '@belay/workflow-model';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { type Exchange, OLD_VERSION } from '../exchange.ts';
import { exchanges, requestHandler } from '../request-handler.ts';
import { plainCard } from '../wire/card.ts';
import { checkFields } from '../wire/check-fields.ts';
import { tidyRequest } from '../wire/tidy-request.ts';

/** A placeholder card. The SDK's transports read only its versions and capabilities. */
const card = plainCard('');
const handler = requestHandler(card);
const current = new JsonRpcTransportHandler(handler);
const old = new LegacyJsonRpcTransportHandler(handler);

const oldQuestion = z.looseObject({
  result: z.looseObject({
    kind: z.literal('status-update'),
    status: z.looseObject({ state: z.enum(['input-required', 'auth-required']) }),
  }),
});

export async function serveJsonRpc(exchange: Exchange): Promise<unknown> {
  const { reply } = exchange;
  let request: Json;
  try {
    request = parseJsonBody(reply.request.body);
  } catch (error) {
    return failure(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: messageOf(error) });
  }
  if (!isJsonObject(request) || request.jsonrpc !== '2.0' || typeof request.method !== 'string') {
    const message = 'The body must be one JSON-RPC request, with "jsonrpc": "2.0" and a "method".';
    return failure(isJsonObject(request) ? request.id : null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message });
  }
  // No method of 0.3 starts with a capital letter, so treat such a request as 1.0.
  const version = exchange.version === OLD_VERSION && /^[A-Z]/.test(request.method) ? '1.0' : exchange.version;
  const params = tidyRequest(request.params ?? null, version === OLD_VERSION ? '0.3 JSON-RPC' : '1.0');
  return dispatch({ ...request, params }, { ...exchange, version });
}

async function dispatch(request: JsonObject, exchange: Exchange): Promise<unknown> {
  const { version, reply } = exchange;
  const isOld = version === OLD_VERSION;
  const explain = (error: unknown) =>
    failure(
      request.id,
      isOld
        ? LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(error)
        : JsonRpcTransportHandler.mapToJSONRPCError(error),
    );
  const context = new ServerCallContext({ requestedVersion: version });
  exchanges.set(context, exchange);
  try {
    validateVersion(version, card, 'JSONRPC');
    checkFields(request.params);
    const answer = await (isOld ? old : current).handle(request, context);
    if (!(Symbol.asyncIterator in answer)) return answer;
    return await sendEvents(reply, isOld ? withFinalQuestion(answer) : answer, explain);
  } catch (error) {
    return explain(error);
  }
}

/**
 * In A2A 0.3 a stream ends at a question, and its last event must have `final` set. The SDK sets that only when a task
 * ends.
 */
async function* withFinalQuestion(events: AsyncIterable<unknown>) {
  for await (const event of events) {
    const question = oldQuestion.safeParse(event).data;
    yield question ? { ...question, result: { ...question.result, final: true } } : event;
  }
}

/** The stream's headers are sent with the first event, so that an error before it can still be an ordinary reply. */
async function sendEvents(reply: FastifyReply, events: AsyncIterable<unknown>, explain: (error: unknown) => object) {
  const { raw } = reply;
  try {
    for await (const event of events) {
      if (!raw.headersSent) beginEventStream(reply);
      if (raw.write(`data: ${JSON.stringify(event)}\n\n`) || raw.destroyed) continue;
      const waiting = new AbortController();
      await Promise.race(['drain', 'close'].map((name) => once(raw, name, waiting))).finally(() => waiting.abort());
    }
    raw.end();
  } catch (error) {
    if (!raw.headersSent) throw error;
    raw.end(`event: error\ndata: ${JSON.stringify(explain(error))}\n\n`);
  }
}

function failure(id: Json | undefined, error: object): object {
  return { jsonrpc: '2.0', id: id ?? null, error };
}
