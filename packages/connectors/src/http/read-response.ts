import { isJsonList, isJsonObject, type Json, parseJson } from '@belay/workflow-model';
import { decodeBody, decodeBodyStream } from '@belay/workflow-model/charset';
import type { HttpResponse } from './http-client.ts';

/**
 * A response's text, or undefined if it is longer than `limit` bytes. The rest of it is then never read.
 * Throws `UnreadableText` for bytes that are not valid in the response's charset.
 */
export async function boundedBody(incoming: HttpResponse, limit: number): Promise<string | undefined> {
  const bytes = await boundedBytes(incoming, limit);
  return bytes && decodeBody(bytes, incoming.headers['content-type']);
}

async function boundedBytes(incoming: HttpResponse, limit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  using reading = incoming.pace();
  for await (const chunk of incoming.body as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
    await reading.update(bytes);
  }
  return Buffer.concat(chunks);
}

/**
 * A response may be this many times as long as the result that it holds, because of indentation, `\u` escapes and its
 * envelope.
 */
const TEXT_PER_VALUE = 6;

/** As `boundedBody`, with room for any response whose result is within `resultBytes`. */
export function resultBody(incoming: HttpResponse, resultBytes: number): Promise<string | undefined> {
  return boundedBody(incoming, TEXT_PER_VALUE * resultBytes);
}

/** As `resultBody`, for a response that may not be text. */
export function resultBytesOf(incoming: HttpResponse, resultBytes: number): Promise<Buffer | undefined> {
  return boundedBytes(incoming, TEXT_PER_VALUE * resultBytes);
}

/** A response's text as it arrives. It throws as `boundedBody` does, and the caller sets the bound. */
export function streamedBody(incoming: HttpResponse): AsyncGenerator<string> {
  return decodeBodyStream(incoming.body, incoming.headers['content-type']);
}

/** How much of a reason a message quotes. */
export const REASON_LENGTH = 1000;
const ERROR_BYTES = 2 ** 16;
const MESSAGE_FIELDS = ['message', 'detail', 'error_description', 'error', 'errors', 'title'];

/** The body of an error, and the message in it. Both are empty if there is nothing to quote. */
export async function readErrorBody(incoming: HttpResponse): Promise<{ text: string; reason: string }> {
  const body = (await boundedBody(incoming, ERROR_BYTES).catch(() => undefined))?.trim() ?? '';
  const value = parseJson(body);
  // Error pages are not quoted: they echo addresses and headers.
  const text = value === undefined && incoming.headers['content-type']?.toLowerCase().includes('html') ? '' : body;
  return { text, reason: messageIn(value, 3) ?? text };
}

function messageIn(body: Json | undefined, depth: number): string | undefined {
  if (typeof body === 'string') return body || undefined;
  if (depth === 0) return undefined;
  const places = isJsonObject(body) ? MESSAGE_FIELDS.map((field) => body[field]) : isJsonList(body) ? [body[0]] : [];
  return places.map((place) => messageIn(place, depth - 1)).find((message) => message !== undefined);
}

/** `Retry-After` is seconds or a date. Some servers add `Retry-After-Ms`, which is more exact. */
export function retryAfterMs(headers: HttpResponse['headers']): number | undefined {
  const exact = Number.parseFloat(String(headers['retry-after-ms']));
  const written = headers['retry-after'] ?? '';
  const stated = /^\d+(?:\.\d+)?$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now();
  const ms = [exact, stated].find((value) => Number.isFinite(value) && value >= 0);
  return ms === undefined ? undefined : Math.ceil(ms);
}
