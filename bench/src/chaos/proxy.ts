import { type IncomingMessage, request, type ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { serveOnLoopback } from '@belay/testkit';
import { chance, pick } from './random.ts';

const STATUSES = [500, 502, 503, 504];

/**
 * Stands between each worker and its tool server. It lets the tool finish some calls, and then answers them with a 5xx,
 * as a proxy or a platform does when it has stopped waiting.
 */
export class Proxies {
  /** The share of tool calls that are answered so. */
  share = 0;
  seed = 0;
  /** The label of each such call. */
  readonly spoiled: string[] = [];
  readonly #closers: (() => void)[] = [];

  /** Gives the address at which the worker is to reach the server. */
  async inFrontOf(server: string): Promise<string> {
    const { url, close } = await serveOnLoopback((incoming, response) =>
      this.#pass(server, incoming, response).catch(() => response.destroy()),
    );
    this.#closers.push(close);
    return url + new URL(server).pathname;
  }

  close(): void {
    for (const close of this.#closers) close();
  }

  async #pass(server: string, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(incoming);
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      const { method, headers } = incoming;
      const forwarded = request(server, { method, headers, agent: false }, resolve).on('error', reject).end(body);
      response.once('close', () => forwarded.destroy());
    });
    const label = /"label":"([^"]*)"/.exec(body)?.[1];
    const roll = (what: string) => chance(this.seed, 'proxy', label ?? '', what);
    // Only once for each label, so that a repeatable call gets through when it is made again.
    if (label === undefined || roll('whether') >= this.share || this.spoiled.includes(label)) {
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.on('error', () => response.destroy()).pipe(response);
      return;
    }
    await buffer(reply);
    this.spoiled.push(label);
    response.writeHead(pick(STATUSES, roll('status')), { 'content-type': 'text/html' }).end('<h1>Sorry</h1>');
  }
}
