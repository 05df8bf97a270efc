import type { FastifyInstance, FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { Attributes, Span, Tracer } from '../tracing/open-tracer.ts';
import type { Observer } from './observer.ts';

const PROBES = new Set(['/healthz', '/readyz', '/metrics']);
/** A longer MCP message is not parsed a second time for its span, which is then that of any HTTP request. */
const LONGEST_MESSAGE_READ = 2 ** 20;
const mcpRequest = z.object({
  jsonrpc: z.string(),
  params: z.object({ _meta: z.object({ traceparent: z.string() }) }),
});

const MCP_METHOD =
  /^(?:initialize|ping|(?:tools|prompts|resources|tasks|server|logging|completion|notifications)\/[a-zA-Z/_]{1,30})$/;
const mcpMessage = z.object({
  jsonrpc: z.string(),
  id: z.union([z.string(), z.number()]).optional().catch(undefined),
  method: z.string().regex(MCP_METHOD),
  params: z.object({ name: z.string() }).optional().catch(undefined),
});

/** The requests that have a span, each with the failure that its status does not show, if it had one. */
const failures = new WeakMap<FastifyRequest, string | undefined>();

/** Gives a function that marks the request's span as failed, or undefined if it has no span. */
export function spanFailureOf(request: FastifyRequest): ((type: string) => void) | undefined {
  return failures.has(request) ? (type) => void failures.set(request, type) : undefined;
}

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
    if (tracer) {
      spans.set(request, lazySpan(tracer, request, route));
      failures.set(request, undefined);
    }
    response.once('close', () => {
      const ms = performance.now() - beganAt;
      const status = response.statusCode;
      metrics?.requests.inc({ method, route, status });
      metrics?.requestDuration.observe({ route }, ms / 1000);
      const span = spans.get(request)?.();
      span?.end({ 'http.response.status_code': status }, status >= 500 ? String(status) : failures.get(request));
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
  return () => {
    if (span) return span;
    const message = route.startsWith('/mcp') ? readMessage(request.body) : undefined;
    const mcp = describeMcp(message, request);
    span = tracer.start({
      name: mcp?.name ?? `${method} ${route}`,
      kind: 'SERVER',
      parent: mcpRequest.safeParse(message).data?.params._meta.traceparent ?? headers.traceparent?.toString(),
      startTime,
      attributes: { 'http.request.method': method, 'http.route': route, ...mcp?.attributes },
    });
    return span;
  };
}

/** A body arrives as bytes, and its route reports any fault in it. */
function readMessage(body: unknown): unknown {
  if (!Buffer.isBuffer(body) || body.length > LONGEST_MESSAGE_READ) return undefined;
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

/** A request that holds one MCP message is named by OpenTelemetry's conventions for MCP. */
function describeMcp(body: unknown, { headers }: FastifyRequest): { name: string; attributes: Attributes } | undefined {
  const message = mcpMessage.safeParse(body).data;
  if (!message) return undefined;
  const { id, method, params } = message;
  const tool = method === 'tools/call' ? params?.name : undefined;
  const prompt = method === 'prompts/get' ? params?.name : undefined;
  return {
    name: [method, tool ?? prompt].filter(Boolean).join(' '),
    attributes: {
      'mcp.method.name': method,
      'mcp.protocol.version': headers['mcp-protocol-version']?.toString(),
      'jsonrpc.request.id': id?.toString(),
      'network.transport': 'tcp',
      'gen_ai.operation.name': tool && 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.prompt.name': prompt,
    },
  };
}
