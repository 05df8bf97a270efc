import type { Settings } from '@belay/settings';
import { BelayError, type Json, messageOf, parseJsonOrThrow } from '@belay/workflow-model';
import { declaresOtherCharset, decodeBody } from '@belay/workflow-model/charset';
import type { FastifyInstance, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyRequest {
    /** The body as it was sent, which is what a signature covers. */
    rawBody?: Buffer;
  }
}

/**
 * The largest request body: a document and an input. The document counts twice, since escaping it as a JSON string can
 * double its size.
 */
export function bodyLimitOf({ limits }: Settings): number {
  return 2 * limits.document.bytes + limits.inputBytes;
}

/**
 * Every body reaches its route as bytes, whatever its declared type, since `curl -d` declares a form.
 * One that declares another charset is turned into UTF-8 first.
 */
export function acceptBodies(server: FastifyInstance, settings: Settings): void {
  const bodyLimit = bodyLimitOf(settings);
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer', bodyLimit }, async (request: FastifyRequest, body: Buffer) => {
    const type = request.headers['content-type'];
    request.rawBody = body;
    return declaresOtherCharset(type) ? Buffer.from(decodeRequestBody(body, type)) : body;
  });
}

function decodeRequestBody(body: Uint8Array, contentType?: string): string {
  try {
    return decodeBody(body, contentType);
  } catch (error) {
    throw new BelayError('bad_request', `The request cannot be read, since ${messageOf(error)}.`);
  }
}

/** For a body that `acceptBodies` has passed on, or a WebSocket's message. No body counts as an empty object. */
export function parseJsonBody(body: unknown): Json {
  if (!(body instanceof Uint8Array) || body.length === 0) return {};
  return parseJsonText(decodeRequestBody(body), "The request's body");
}

/**
 * A number too long for a double becomes text, as everywhere in Belay. `what` is the subject of the error message, such
 * as "The answer".
 */
export function parseJsonText(text: string, what: string): Json {
  try {
    return parseJsonOrThrow(text);
  } catch (error) {
    throw new BelayError('bad_request', `${what} is not JSON: ${messageOf(error)}`);
  }
}
