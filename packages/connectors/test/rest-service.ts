import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { RestTransport, ToolSettings } from '@belay/runtime';
import type { JsonObject } from '@belay/workflow-model';
import { httpService, open, serve } from './harness.ts';

interface Options extends Partial<RestTransport> {
  /** What follows the origin in the service's url. */
  readonly base?: string;
  readonly answer?: (response: ServerResponse) => unknown;
}

/** The service `Shop`, in front of a server that records each request as `VERB /path?query`, with its headers and body. */
export async function openShop(methods: Record<string, ToolSettings>, options: Options = {}) {
  const { base = '', answer = (response) => response.end('{}'), ...transport } = options;
  const seen: { line: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const port = await serve(async (request, response) => {
    seen.push({ line: `${request.method} ${request.url}`, headers: request.headers, body: await text(request) });
    answer(response);
  });
  const connectors = httpService('Shop', { url: `http://127.0.0.1:${port}${base}`, ...transport }, methods);
  const peer = open(undefined, { resultBytes: 1000, connectors });
  const call = (method: string, values: JsonObject = {}) =>
    peer.send({ kind: 'service', service: 'Shop', method }, values);
  return { ...peer, call, seen, port };
}
