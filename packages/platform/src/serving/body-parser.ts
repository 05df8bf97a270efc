import type { FastifyInstance } from 'fastify';
import type { Settings } from '../settings/settings.ts';

/** A document sent as JSON text can double in size by escaping. */
export function bodyLimitOf({ limits }: Settings): number {
  return 2 * limits.document.bytes + limits.inputBytes;
}

/** Every body reaches its route as bytes, whatever its declared type, since `curl -d` declares a form. */
export function acceptBodies(server: FastifyInstance, settings: Settings): void {
  const bodyLimit = bodyLimitOf(settings);
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer', bodyLimit }, (_request, body, done) => done(null, body));
}
