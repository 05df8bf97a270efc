import type { Settings } from '@belay/settings';
import { BelayError, messageOf } from '@belay/workflow-model';
import { declaresOtherCharset, decodeBody } from '@belay/workflow-model/charset';
import type { FastifyInstance, FastifyRequest } from 'fastify';

declare module 'fastify' {
  interface FastifyRequest {
    /** The body as it was sent, which is what a signature covers. */
    rawBody?: Buffer;
  }
}

/** A document sent as JSON text can double in size by escaping. */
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

export function decodeRequestBody(body: Uint8Array, contentType?: string): string {
  try {
    return decodeBody(body, contentType);
  } catch (error) {
    throw new BelayError('bad_request', `The request cannot be read, since ${messageOf(error)}.`);
  }
}
