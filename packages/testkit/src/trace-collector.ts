import { buffer } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback.ts';

interface WireSpan {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId?: string;
  readonly name: string;
  readonly status: { readonly code?: number };
  readonly attributes: readonly { readonly key: string; readonly value: object }[];
}

export type CollectedSpan = Omit<WireSpan, 'attributes'> & { readonly attributes: Record<string, unknown> };

export interface TraceCollector {
  readonly url: string;
  /** Every export as it came, in either encoding. */
  readonly exports: { readonly type: string | undefined; readonly body: Buffer }[];
  /** The spans of the exports in JSON. */
  readonly spans: CollectedSpan[];
  close(): void;
}

/** An OTLP/HTTP collector on loopback. */
export async function startTraceCollector(): Promise<TraceCollector> {
  const exports: TraceCollector['exports'] = [];
  const spans: CollectedSpan[] = [];
  const take = (type: string | undefined, body: Buffer) => {
    exports.push({ type, body });
    if (type !== 'application/json') return;
    const sent: { resourceSpans: { scopeSpans: { spans: WireSpan[] }[] }[] } = JSON.parse(body.toString());
    for (const span of sent.resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans))) {
      const attributes = span.attributes.map(({ key, value }) => [key, Object.values(value)[0]] as const);
      spans.push({ ...span, attributes: Object.fromEntries(attributes) });
    }
  };
  const { url, close } = await serveOnLoopback((request, response) => {
    if (request.url !== '/v1/traces') return void response.writeHead(404).end();
    buffer(request)
      .then((body) => take(request.headers['content-type'], body))
      .then(
        () => response.end(),
        () => response.writeHead(400).end(),
      );
  });
  return { url, exports, spans, close };
}
