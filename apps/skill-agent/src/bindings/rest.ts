import type { IncomingHttpHeaders } from 'node:http';
import { RequestMalformedError, toRestErrorBody } from '@a2a-js/sdk/errors';
import { ServerCallContext } from '@a2a-js/sdk/server';
import { restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { parseJsonBody } from '@belay/platform';
import { messageOf } from '@belay/workflow-model';
import express, { type ErrorRequestHandler } from 'express';
import { type Exchange, OLD_VERSION } from '../exchange.ts';
import { exchanges, requestHandler } from '../request-handler.ts';
import { oldExtendedCard, plainCard } from '../wire/card.ts';
import { checkFields } from '../wire/check-fields.ts';
import { tidyOldPushConfig, tidyRequest } from '../wire/tidy-request.ts';

/** Finds the exchange by its headers object, which is the only part of a request that the SDK passes on. */
const byHeaders = new WeakMap<IncomingHttpHeaders, Exchange>();

const malformed = (error: unknown) => toRestErrorBody(new RequestMalformedError(messageOf(error)), 400);

/** Replies in JSON to a malformed URL, where Express would send an HTML page. */
const refuseAddress: ErrorRequestHandler = (error, _request, response, _next) => {
  response.status(400).json(malformed(error));
};

/** The SDK has this binding, for both versions, only as an Express router. */
const app = express()
  .disable('x-powered-by')
  .disable('etag')
  .use(
    ['/a2a/rest', '/a2a/agents/:name/rest', '/a2a/workflows/:name/rest'],
    restHandler({
      requestHandler: requestHandler(plainCard('')),
      userBuilder: UserBuilder.noAuthentication,
      legacyCompat: { enabled: true },
      contextBuilder({ headers, requestedVersion }) {
        const context = new ServerCallContext({ requestedVersion });
        const exchange = byHeaders.get(headers);
        if (exchange) exchanges.set(context, exchange);
        return context;
      },
    }),
  )
  .use((_request, response) => {
    const message = 'There is no such A2A route. Those of 0.3, and no others, are under rest/v1.';
    response.status(404).json(toRestErrorBody(new Error(message), 404));
  })
  .use(refuseAddress);

/**
 * Hands the request to the SDK's router. Fastify has already read the body under Belay's own limit, so it is attached
 * parsed, and Express does not read it again.
 */
export function serveRest(exchange: Exchange): unknown {
  const { reply } = exchange;
  const { raw, body, url } = reply.request;
  const path = url.replace(/\?.*/s, '').replace(/^\/a2a(\/(agents|workflows)\/[^/]+)?\/rest/, '');
  // The routes of 0.3 all lie under /v1, so any other can only be meant as 1.0.
  const version = exchange.version === OLD_VERSION && !path.startsWith('/v1/') ? '1.0' : exchange.version;
  if (raw.method === 'GET' && path === '/v1/card') return oldExtendedCard(exchange);
  try {
    const request = tidyRequest(parseJsonBody(body), version === OLD_VERSION ? '0.3 HTTP+JSON' : '1.0');
    const [, taskId] = /^\/v1\/tasks\/([^/]+)\/pushNotificationConfigs$/.exec(path) ?? [];
    const fields = taskId === undefined ? request : tidyOldPushConfig(request, taskId);
    checkFields(fields);
    Object.assign(raw, { body: fields });
  } catch (error) {
    reply.status(400);
    return malformed(error);
  }
  raw.headers['a2a-version'] = version;
  byHeaders.set(raw.headers, { ...exchange, version });
  reply.hijack();
  return void app(raw, reply.raw);
}
