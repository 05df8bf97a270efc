import { hostname } from 'node:os';
import type { Logger, SecretMask } from '@belay/runtime';
import { waitAtMost } from '@belay/runtime';
import { messageOf } from '@belay/workflow-model';
import { ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import { parseTraceParent, setGlobalErrorHandler } from '@opentelemetry/core';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  RandomIdGenerator,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from '@opentelemetry/sdk-trace';
import { VERSION } from '../this-package.ts';
import type { TracingSettings } from './read-tracing.ts';

const LONGEST_TEXT = 256;
const LAST_EXPORT_MS = 3000;
const COMPLAIN_EVERY_MS = 60_000;

export type Attributes = Readonly<Record<string, string | number | string[] | undefined>>;

interface SpanStart {
  readonly name: string;
  readonly kind: keyof typeof SpanKind;
  /** A `traceparent`. One that is not valid counts as none. */
  readonly parent: string | null | undefined;
  /**
   * With no parent span, the run's id becomes the trace id, so that the spans of every worker that drives the run share
   * one trace.
   */
  readonly runId?: string;
  readonly startTime?: number;
  readonly attributes: Attributes;
}

export interface Span {
  readonly traceId: string;
  readonly traceparent: string;
  event(name: string, attributes: Attributes): void;
  end(attributes: Attributes, errorType: string | undefined): void;
}

export interface Tracer {
  start(span: SpanStart): Span;
  close(): Promise<void>;
}

/** The one module that loads the SDK, and it is imported only when tracing is on. */
export async function openTracer(settings: TracingSettings, logger: Logger, secrets: SecretMask): Promise<Tracer> {
  const { OTLPTraceExporter } = await (settings.protocol === 'http/json'
    ? import('@opentelemetry/exporter-trace-otlp-http')
    : import('@opentelemetry/exporter-trace-otlp-proto'));
  const complain = complainer(logger);
  setGlobalErrorHandler(complain);
  const random = new RandomIdGenerator();
  let nextTraceId: string | undefined;
  const root = new TraceIdRatioBasedSampler(settings.ratio);
  const batching = { scheduledDelayMillis: settings.delayMs, maxQueueSize: settings.queueSize };
  // The host name is included because in containers every replica has the same pid.
  const replica = { 'host.name': hostname(), 'process.pid': process.pid };
  const provider = new TracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'belay', 'service.version': VERSION, ...replica }))
      .merge(detectResources({ detectors: [envDetector] })),
    sampler: settings.followsParent ? new ParentBasedSampler({ root }) : root,
    idGenerator: {
      generateTraceId: () => nextTraceId ?? random.generateTraceId(),
      generateSpanId: () => random.generateSpanId(),
    },
    spanProcessors: [
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ httpAgentOptions: settings.agent }), ...batching }),
    ],
  });
  const tracer = provider.getTracer('belay', VERSION);
  const fit = (text: string) => secrets.text(text).slice(0, LONGEST_TEXT).toWellFormed();
  const fitAll = (attributes: Attributes) =>
    Object.fromEntries(
      Object.entries(attributes).map(([key, value]) => [key, typeof value === 'string' ? fit(value) : value]),
    );
  return {
    start({ name, kind, parent, runId, startTime, attributes }) {
      const above = parent ? parseTraceParent(parent) : null;
      const context = above ? trace.setSpanContext(ROOT_CONTEXT, { ...above, isRemote: true }) : ROOT_CONTEXT;
      nextTraceId = runId?.replaceAll('-', '');
      const span = tracer.startSpan(
        fit(name),
        { kind: SpanKind[kind], startTime, attributes: fitAll(attributes) },
        context,
      );
      const { traceId, spanId, traceFlags } = span.spanContext();
      return {
        traceId,
        traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`,
        event: (event, details) => void span.addEvent(event, fitAll(details)),
        end(last, errorType) {
          span.setAttributes(fitAll({ ...last, 'error.type': errorType }));
          if (errorType !== undefined) span.setStatus({ code: SpanStatusCode.ERROR });
          span.end();
        },
      };
    },
    close: () => waitAtMost(LAST_EXPORT_MS, provider.shutdown().catch(complain)),
  };
}

/** Logs an export error at most once a minute, since a collector that is down fails every batch. */
function complainer(logger: Logger): (error: unknown) => void {
  let quietUntil = 0;
  return (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + COMPLAIN_EVERY_MS;
    logger.warn({ reason: messageOf(error) }, 'Spans could not be exported, and are dropped');
  };
}
