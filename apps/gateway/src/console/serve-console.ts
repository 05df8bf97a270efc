import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';

/**
 * The content security policy: no inline script or style, no eval and no other origin. Framing is forbidden too, so
 * that another site cannot trick someone into clicking Approve.
 */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "font-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
};
const PUBLIC = { config: { isPublic: true } };

/**
 * Serves `/console` from the folder of its built files. Every path except an asset's gets index.html, and the browser
 * does the routing.
 */
export function serveConsole(server: FastifyInstance, folder: string): void {
  const sendPage = async (_: unknown, reply: FastifyReply) => {
    const page = await readFile(join(folder, 'index.html')).catch(() => undefined);
    if (!page) return reply.status(404).send('The console has not been built. Run `npm run build`.');
    return reply.headers(HEADERS).header('cache-control', 'no-cache').type('text/html; charset=utf-8').send(page);
  };
  server.get('/', PUBLIC, (_, reply) => reply.redirect('/console'));
  server.get('/console', PUBLIC, sendPage);
  server.get('/console/*', PUBLIC, sendPage);
  void server.register(async (scope) => {
    // Assets can be cached for ever, since each file name includes a hash of its content.
    const caching = { immutable: true, maxAge: '365d' };
    await scope.register(fastifyStatic, {
      root: folder,
      serve: false,
      preCompressed: true,
      suppressWarning: true,
      ...caching,
    });
    scope.get<{ Params: { file: string } }>('/console/assets/:file', PUBLIC, ({ params: { file } }, reply) =>
      /^\w[\w.-]*$/.test(file)
        ? reply.headers(HEADERS).header('vary', 'accept-encoding').sendFile(`assets/${file}`)
        : reply.callNotFound(),
    );
  });
}
