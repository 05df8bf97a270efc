import type { IncomingHttpHeaders } from 'node:http';
import { decodeBody, decodeBodyStream } from '@belay/workflow-model/charset';

/** The part of an `IncomingMessage` that reading its body takes. */
export interface Body extends AsyncIterable<Buffer> {
  readonly headers: IncomingHttpHeaders;
}

/**
 * A response's text, or undefined if it is longer than `limit` bytes. The rest of it is then never read.
 * Throws `UnreadableText` for bytes that are not valid in the response's charset.
 */
export async function boundedBody(incoming: Body, limit: number): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of incoming) {
    bytes += chunk.length;
    if (bytes > limit) return undefined;
    chunks.push(chunk);
  }
  return decodeBody(Buffer.concat(chunks), incoming.headers['content-type']);
}

/** Indentation, `\u` escapes and an envelope make a response longer than the result that it holds. */
const TEXT_PER_VALUE = 6;

/** As `boundedBody`, with room for any response whose result is within `resultBytes`. */
export function resultBody(incoming: Body, resultBytes: number): Promise<string | undefined> {
  return boundedBody(incoming, TEXT_PER_VALUE * resultBytes);
}

/** A response's text as it arrives. It throws as `boundedBody` does, and the caller sets the bound. */
export function streamedBody(incoming: Body): AsyncGenerator<string> {
  return decodeBodyStream(incoming, incoming.headers['content-type']);
}
