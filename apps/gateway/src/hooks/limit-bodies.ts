import type { Problems } from '@belay/platform';
import type { Settings } from '@belay/settings';
import { BelayError } from '@belay/workflow-model';
import type { FastifyInstance } from 'fastify';

/** A webhook's body is read before anyone knows its sender, so no more is read than could be a run's input. */
export function limitHookBodies(server: FastifyInstance, settings: Settings, problems: Problems): void {
  const { inputBytes } = settings.limits;
  const message = `The request is larger than ${inputBytes} bytes (limits.input_size).`;
  server.addHook('onRoute', (route) => {
    if (!route.url.startsWith('/hooks/')) return;
    route.bodyLimit = inputBytes;
    route.errorHandler = (error, _request, reply) =>
      problems.send(reply, error.statusCode === 413 ? new BelayError('too_large', message) : error);
  });
}
