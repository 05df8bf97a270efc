import type { Readable } from 'node:stream';
import { Transform } from 'node:stream';
import { ClientGone, requestMemory, SMALL_BYTES } from '@belay/runtime';
import { type Settings } from '@belay/settings';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { MemoryBudget, RequestShare } from './memory-budget.ts';
import { bodyLimitOf } from './request-body.ts';

declare module 'fastify' {
  interface FastifyRequest {
    share?: RequestShare;
  }
}

/** Gives every request a share of the budget, which covers its body, what is read for it, and its reply. */
export function budgetRequests(server: FastifyInstance, budget: MemoryBudget, settings: Settings): void {
  server.decorateRequest('caller').decorateRequest('share');
  server.addHook('preParsing', (request, { raw: response }, payload, next) => {
    const share = budget.open(request.raw.socket, request.caller);
    request.share = share;
    response.once('close', () => share.close());
    // A pipelined request cannot be answered before those ahead of it, which may be streams that never end.
    if (!response.socket && !request.headers.upgrade)
      share.turn = new Promise((resolve) => response.once('socket', resolve));
    // Only a webhook may send a body without a key, and that body is a run's input.
    const bodyLimit = request.caller ? bodyLimitOf(settings) : settings.limits.inputBytes;
    next(null, receive(request, share, payload, bodyLimit));
  });
  server.addHook('preValidation', ({ share, rawBody }, _, next) => {
    share?.received(rawBody?.length ?? 0);
    requestMemory.run(share, next);
  });
  server.addHook('onSend', ({ share }, _, payload, next) => {
    if (share) share.isReceiving = false;
    if (typeof payload !== 'string' || payload.length <= SMALL_BYTES) return next();
    // Given text, the socket would keep both that and its bytes until the client has taken them.
    const bytes = Buffer.from(payload);
    share?.releaseBody();
    share?.holdOnly(bytes.length);
    next(null, bytes);
  });
}

/**
 * A body is read no further than `SMALL_BYTES` until there is room for all of it. So a client must send that much before
 * it holds anything, and a small body of undeclared length does not wait.
 */
function receive({ headers }: FastifyRequest, share: RequestShare, payload: Readable, bodyLimit: number): Readable {
  const declared = headers['transfer-encoding'] ? bodyLimit : Number(headers['content-length'] ?? 0);
  share.isReceiving = declared > 0;
  if (declared <= SMALL_BYTES) return payload;
  let received = 0;
  const gate = new Transform({
    transform(chunk: Buffer, _, pass) {
      const wasSmall = received <= SMALL_BYTES;
      received += chunk.length;
      if (!wasSmall || received <= SMALL_BYTES) return pass(null, chunk);
      void share.reserveBody(declared).then((isRoom) => pass(isRoom ? null : new ClientGone(), chunk));
    },
  });
  // Fastify resumes the stream only if it wants the body. Otherwise Node must be left to discard it.
  gate.once('resume', () => payload.on('error', (error) => gate.destroy(error)).pipe(gate));
  return gate.on('error', () => undefined);
}
