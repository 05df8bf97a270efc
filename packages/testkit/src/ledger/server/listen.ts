import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '../../loopback.ts';
import { createEndpoint } from './endpoints.ts';
import type { ServerOptions } from './options.ts';
import { type Tools, waitForGate } from './tools.ts';

/** Arguments of any tool that make HTTP itself misbehave. */
interface Faults {
  /** Answers with this status, and does not run the tool. */
  readonly http_status?: number;
  /** Breaks this request's connection once that gate is released. */
  readonly cut?: string;
}

/** Serves on loopback, and gives the address. */
export async function listen(options: ServerOptions, tools: Tools): Promise<string> {
  const endpoint = await createEndpoint(options, tools);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (request.url === '/expire-sessions') {
      endpoint.expireSessions();
      return response.end();
    }
    if (options.token !== undefined && request.headers.authorization !== `Bearer ${options.token}`) {
      return response.writeHead(401).end();
    }
    const body: { params?: { arguments?: Faults } } | undefined =
      request.method === 'POST' ? JSON.parse(await text(request)) : undefined;
    const faults = body?.params?.arguments;
    if (faults?.http_status !== undefined) return response.writeHead(faults.http_status).end();
    if (faults?.cut !== undefined) void waitForGate(options.dir, faults.cut).then(() => response.destroy());
    return endpoint.handle(request, response, body);
  }

  const { url } = await serveOnLoopback(
    (request, response) => handle(request, response).catch(() => response.destroy()),
    options.port,
  );
  return `${url}/mcp`;
}
