import type { IncomingMessage } from 'node:http';
import { isJsonList, isJsonObject, type Json, parseJson } from '@belay/workflow-model';
import { boundedBody } from './bounded-body.ts';

/** How much of a reason a message quotes. */
export const REASON_LENGTH = 1000;
const ERROR_BYTES = 2 ** 16;
const MESSAGE_FIELDS = ['message', 'detail', 'error_description', 'error', 'errors', 'title'];

/** The body of an error, and the message in it. Both are empty if there is nothing to quote. */
export async function readErrorBody(incoming: IncomingMessage): Promise<{ text: string; reason: string }> {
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
