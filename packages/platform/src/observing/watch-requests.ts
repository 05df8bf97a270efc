import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Span, Tracer } from '../tracing/open-tracer.ts';
import type { Observer } from './observer.ts';

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);
const mcpRequest = z.object({
  jsonrpc: z.string(),
  params: z.object({ _meta: z.object({ traceparent: z.string() }) }),
});

/**
 * Counts, logs and traces requests under their route's pattern. The actual URL is never recorded, since it may hold ids
 * and secrets.
 */
export function watchRequests(
  server: FastifyInstance,
  { logger, metrics, tracer, isVerbose, requestTrace }: Observer,
): void {
  // A span is created only once the body is read, since an MCP body may name the parent span. If no body is read, it is
  // created when the request ends.
  const spans = new WeakMap<FastifyRequest, () => Span>();
  server.addHook('onRequest', (request, { raw: response }, next) => {
    const { method } = request;
    const route = request.routeOptions.url ?? 'unmatched';
    if (PROBES.has(route)) return next();
    const beganAt = performance.now();
    if (tracer) spans.set(request, lazySpan(tracer, request, route));
    response.once('close', () => {
      const ms = performance.now() - beganAt;
      const status = response.statusCode;
      metrics?.requests.inc({ method, route, status });
      metrics?.requestDuration.observe({ route }, ms / 1000);
      const span = spans.get(request)?.();
      span?.end({ 'http.response.status_code': status }, status >= 500 ? String(status) : undefined);
      if (isVerbose)
        logger.debug(
          { method, route, status, duration_ms: Math.round(ms), trace_id: span?.traceId },
          'A request ended',
        );
    });
    next();
  });
  if (!tracer) return;
  server.addHook('preValidation', (request, _, next) => {
    const span = spans.get(request)?.();
    if (span) requestTrace.run(span.traceparent, next);
    else next();
  });
}

function lazySpan(tracer: Tracer, request: FastifyRequest, route: string): () => Span {
  const startTime = Date.now();
  const { method, headers } = request;
  let span: Span | undefined;
  return () =>
    (span ??= tracer.start({
      name: `${method} ${route}`,
      kind: 'SERVER',
      parent: mcpRequest.safeParse(request.body).data?.params._meta.traceparent ?? headers.traceparent?.toString(),
      startTime,
      attributes: { 'http.request.method': method, 'http.route': route },
    }));
}
