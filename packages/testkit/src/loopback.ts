import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';

export interface LoopbackServer {
  readonly url: string;
  readonly port: number;
  /** Ends the requests that are still open too. */
  readonly close: () => void;
}

/** An HTTP server on `port`, or on any free one. */
export async function serveOnLoopback(
  handle: (request: IncomingMessage, response: ServerResponse) => unknown,
  port = 0,
): Promise<LoopbackServer> {
  const server = createServer((request, response) => void handle(request, response));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = server.address();
  if (address === null || typeof address === 'string') throw new Error('The system gave no loopback port.');
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${address.port}`, port: address.port, close };
}
