import { isJsonList, isJsonObject, type Json, type JsonObject, parseJson } from '@belay/workflow-model';
import { UnreadableText } from '@belay/workflow-model/charset';
import type { HttpResponse } from '../../http/http-client.ts';
import { boundedBody, streamedBody } from '../../http/read-response.ts';
import { textOfError } from '../reply.ts';
import { NO_CODE, oversizedAnswer, parseMessage, standInFor } from '../wire/inbound.ts';
import { LineReader } from '../wire/line-reader.ts';
import { readMessage, unusableAnswer } from '../wire/read-message.ts';

const WITHOUT_BODY = new Set([204, 205, 304]);
const DATA = 'data:';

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
  if (text === undefined) return standInForAnswerTo(sent);
  const value = incoming.status < 300 ? parseMessage(text) : undefined;
  if (value === undefined) return text;
  const messages = messagesIn(value);
  const id = messages.some((message) => !('method' in message)) ? undefined : idOf(sent);
  // The body is all that will come, so the request must not be left to wait for its timeout.
  if (id !== undefined) messages.push(answerWithoutId(id, value));
  return textOf(messages.length === 1 ? messages[0] : messages, text);
}

/** A message that nests too deeply to be written again goes on as it came, and is refused later as too deep to store. */
function textOf(message: Json | undefined, original: string): string {
  try {
    return JSON.stringify(message);
  } catch {
    return original;
  }
}

function messagesIn(value: Json): JsonObject[] {
  return (isJsonList(value) ? value : [value]).map(readMessage).filter((message) => message !== undefined);
}

/** An error with no id may come from a layer before or after the tool, so its code proves nothing. */
function answerWithoutId(id: Json, body: Json): JsonObject {
  if (!isJsonObject(body) || !isJsonObject(body.error))
    return unusableAnswer(id, 'it has no "id", so it is not JSON-RPC');
  return { jsonrpc: '2.0', id, error: { code: NO_CODE, message: textOfError(body.error) } };
}

/** One event for each message in the data. Other data, such as the address that HTTP+SSE sends, is left as it is. */
function eventsOf(fields: string, data: readonly string[]): string {
  const value = parseMessage(data.join('\n'));
  const messages = value === undefined ? [] : messagesIn(value);
  if (messages.length === 0) return `${fields}${data.map((line) => `${DATA}${line}\n`).join('')}\n`;
  return messages.map((message) => `${fields}${DATA}${textOf(message, data.join(''))}\n\n`).join('');
}

/**
 * Yields whole server-sent events. If an event passes the limit, a stream that serves one request is closed. A stream
 * that requests share skips that event and goes on.
 */
async function* boundedEvents(incoming: HttpResponse, sent: unknown, limit: number): AsyncGenerator<Buffer> {
  const isShared = typeof sent !== 'string';
  let finished = '';
  let fields = '';
  let data: string[] = [];
  let eventLength = 0;
  let isTooLarge = false;
  const reader = new LineReader(limit, {
    onLine(line) {
      // A message may go on over several data lines.
      if (line.startsWith(DATA)) data.push(line.slice(DATA.length));
      else if (line !== '' && line !== '\r') fields += `${line}\n`;
      else if (!isTooLarge) [finished, fields, data, eventLength] = [finished + eventsOf(fields, data), '', [], 0];
      eventLength += line.length;
      if (eventLength > limit) isTooLarge = true;
    },
    onLongLine(head, tail) {
      const standIn = isShared ? standInFor(head.slice(DATA.length), tail) : undefined;
      if (standIn === undefined) isTooLarge = true;
      else if (standIn !== '') data.push(standIn);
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
    await reading.update(eventLength + reader.keptBytes);
  }
}

function idOf(sent: unknown): Json | undefined {
  const request = typeof sent === 'string' ? parseJson(sent) : undefined;
  return isJsonObject(request) && 'method' in request ? request.id : undefined;
}

function standInForAnswerTo(sent: unknown): string {
  const id = idOf(sent);
  if (id !== undefined) return oversizedAnswer(id);
  throw new Error('a message far beyond limits.result_size');
}
