import { isJsonObject, parseJson } from '@belay/workflow-model';
import { UnreadableText } from '@belay/workflow-model/charset';
import type { HttpResponse } from '../../http/http-client.ts';
import { boundedBody, streamedBody } from '../../http/read-response.ts';
import { oversizedAnswer, protectNumbers, standInFor } from '../wire/inbound.ts';
import { LineReader } from '../wire/line-reader.ts';

const WITHOUT_BODY = new Set([204, 205, 304]);
const DATA = 'data:';
/** How an event that holds a JSON-RPC message begins. HTTP+SSE also sends an event whose data is an address. */
const MESSAGE_START = /^data:\s*[[{]/;

/** A response for the SDK, in which no message is longer than `limit`. `sent` is the request's body. */
export async function boundedResponse(incoming: HttpResponse, sent: unknown, limit: number): Promise<Response> {
  const { status } = incoming;
  const headers = new Headers();
  for (const [name, value] of Object.entries(incoming.headers)) headers.set(name, String(value));
  if (status === 200 && headers.get('content-type')?.toLowerCase().startsWith('text/event-stream')) {
    return new Response(ReadableStream.from(boundedEvents(incoming, sent, limit)), { status, headers });
  }
  const body = await boundedText(incoming, sent, limit).catch((error: unknown) => {
    // The status of an error says what became of the call, even if its page cannot be read.
    if (status >= 300 && error instanceof UnreadableText) return '';
    throw error;
  });
  return new Response(WITHOUT_BODY.has(status) ? null : body, { status, headers });
}

async function boundedText(incoming: HttpResponse, sent: unknown, limit: number): Promise<string> {
  const text = await boundedBody(incoming, limit);
  return text === undefined ? standInForAnswerTo(sent) : protectNumbers(text);
}

/**
 * Yields whole server-sent events. If an event passes the limit, a stream that serves one request is closed. A stream
 * that requests share skips that event and goes on.
 */
async function* boundedEvents(incoming: HttpResponse, sent: unknown, limit: number): AsyncGenerator<Buffer> {
  const isShared = typeof sent !== 'string';
  let finished = '';
  let event = '';
  let isMessage = false;
  let isTooLarge = false;
  const reader = new LineReader(limit, {
    onLine(line) {
      // A message may go on over several data lines.
      isMessage = (isMessage && event !== '') || MESSAGE_START.test(line);
      event += `${isMessage && line.startsWith(DATA) ? protectNumbers(line) : line}\n`;
      if (event.length > limit) isTooLarge = true;
      else if (line === '' || line === '\r') [finished, event] = [finished + event, ''];
    },
    onLongLine(head, tail) {
      const standIn = isShared ? standInFor(head.slice(DATA.length), tail) : undefined;
      if (standIn === undefined) isTooLarge = true;
      else if (standIn !== '') event += `${DATA}${standIn}\n`;
    },
  });
  using reading = incoming.pace();
  for await (const text of streamedBody(incoming)) {
    reader.write(Buffer.from(text));
    if (isTooLarge || (reader.isInLongLine && !isShared)) {
      if (finished !== '') yield Buffer.from(finished);
      yield Buffer.from(`${DATA}${standInForAnswerTo(sent)}\n\n`);
      return;
    }
    if (finished !== '') yield Buffer.from(finished);
    finished = '';
    await reading.update(event.length + reader.keptBytes);
  }
}

function standInForAnswerTo(sent: unknown): string {
  const request = typeof sent === 'string' ? parseJson(sent) : undefined;
  if (isJsonObject(request) && request.id !== undefined) return oversizedAnswer(request.id);
  throw new Error('a message far beyond limits.result_size');
}
