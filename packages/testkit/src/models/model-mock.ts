import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { serveOnLoopback } from '../loopback.ts';
import {
  type ModelReply,
  type ModelRequest,
  type ModelScript,
  readRequest,
  toFixture,
  type WireRequest,
} from './script.ts';

/** Gives the categories that apply to the input, or a reply with a `status`. */
type Moderator = (input: string) => string[] | ModelReply;

export type ModelMock = Awaited<ReturnType<typeof startModelMock>>;

const KEY = 'the-key-of-the-model-mock';
const CHARACTERS_PER_EVENT = 4;

/**
 * Every provider's API on one loopback port. aimock reads and writes the wire formats; the server in front of it
 * keeps the requests as they came, and spoils the replies that the script wants spoiled.
 */
export async function startModelMock(firstScript: ModelScript = () => 'Hello from the mock.') {
  let script = firstScript;
  let moderator: Moderator = () => [];
  const requests: ModelRequest[] = [];
  const moderations: WireRequest[] = [];
  const open = new Map<string, { wire: WireRequest; reply: ModelReply }>();

  const { LLMock } = await import('@copilotkit/aimock');
  const formats = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: CHARACTERS_PER_EVENT, logLevel: 'silent' });
  formats.addFixture({
    match: { predicate: () => true },
    async response(chat) {
      const exchange = open.get(chat['_context'] ?? '');
      if (!exchange) throw new Error('This request did not come through the model mock.');
      const request = readRequest(exchange.wire, chat);
      requests.push(request);
      const reply = await script(request);
      exchange.reply = typeof reply === 'string' ? { text: reply } : reply;
      return toFixture(exchange.reply);
    },
  });
  await formats.start();

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await readText(incoming);
    const wire: WireRequest = { path: incoming.url ?? '', headers: incoming.headers, body: JSON.parse(body) };
    if (/\/moderations(?:\?|$)/.test(wire.path)) {
      moderations.push(wire);
      return sendStatus(response, verdict(moderator(String(wire.body.input))));
    }
    const id = randomUUID();
    const exchange: { wire: WireRequest; reply: ModelReply } = { wire, reply: {} };
    open.set(id, exchange);
    const headers = { 'content-type': 'application/json', 'x-aimock-context': id };
    const formatted = await fetch(formats.url + wire.path, { method: 'POST', headers, body }).finally(() =>
      open.delete(id),
    );
    const text = await formatted.text();
    if (exchange.reply.status !== undefined) return sendStatus(response, exchange.reply);
    response.writeHead(formatted.status, { 'content-type': formatted.headers.get('content-type') ?? '' });
    return sendInHalves(response, text, exchange.reply);
  }

  const server = await serveOnLoopback((incoming, response) =>
    answer(incoming, response).catch(() => response.destroy()),
  );
  const { url } = server;
  const provider = { base_url: `${url}/v1`, api_key: KEY };
  return {
    url,
    key: KEY,
    requests,
    moderations,
    /** The `models` of a belay.yaml in which every provider, built-in ones included, is this mock. */
    settings: {
      default: 'mock/small',
      providers: {
        mock: { ...provider, type: 'openai-compatible' },
        openai: provider,
        anthropic: provider,
        google: { ...provider, base_url: `${url}/v1beta` },
        ollama: { base_url: provider.base_url },
        zai: provider,
      },
    },
    /** Replaces the script, and forgets the requests so far. */
    script(next: ModelScript): void {
      script = next;
      requests.length = 0;
    },
    moderate(next: Moderator): void {
      moderator = next;
      moderations.length = 0;
    },
    async close(): Promise<void> {
      server.close();
      // aimock waits for its open requests, and a script may hold one for ever.
      const stopping = formats.stop();
      if (open.size === 0) await stopping;
    },
  };
}

function verdict(found: ReturnType<Moderator>): ModelReply {
  if (!Array.isArray(found)) return found;
  const categories = { hate: false, violence: false, ...Object.fromEntries(found.map((name) => [name, true])) };
  return { status: 200, body: { results: [{ flagged: found.length > 0, categories }] } };
}

function sendStatus(response: ServerResponse, { status = 500, headers, body }: ModelReply): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body ?? { error: { message: 'As scripted.' } }));
}

async function sendInHalves(response: ServerResponse, text: string, { cut, hold }: ModelReply): Promise<void> {
  const events = text.split(/(?<=\n\n)/);
  const middle = events.length > 1 ? events.slice(0, events.length >> 1).join('').length : text.length >> 1;
  await new Promise((sent) => response.write(text.slice(0, middle), sent));
  await hold;
  if (cut === 'break') response.socket?.end();
  else response.end(cut ? '' : text.slice(middle));
}
