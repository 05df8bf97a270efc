import { bearerOf } from '@belay/auth';
import { DEFAULT_NAMESPACE, requireScope } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { FastifyInstance } from 'fastify';
import type { Infrastructure } from '../nest/infrastructure.ts';
import { createAuthenticator } from '../serving/create-authenticator.ts';
import { sendProblem } from '../serving/problem.ts';
import { addReadings } from './readings.ts';

/** `/metrics` checks its key itself, since a worker or a scheduler has nothing else that does. */
export function serveMetrics(server: FastifyInstance, infrastructure: Infrastructure): void {
  const { metrics } = infrastructure.observer;
  if (!metrics) return;
  const authenticator = createAuthenticator(infrastructure);
  const read = addReadings(metrics, infrastructure);
  server.get('/metrics', { config: { isPublic: true } }, async (request, reply) => {
    try {
      const principal = await authenticator.authenticate(bearerOf(request.headers.authorization));
      requireScope(principal, 'read');
      if (principal.namespace !== DEFAULT_NAMESPACE)
        throw new BelayError(
          'forbidden',
          `Metrics cover every namespace, so they need a key of "${DEFAULT_NAMESPACE}".`,
        );
      await read();
      reply.type(metrics.registry.contentType).send(await metrics.registry.metrics());
    } catch (error) {
      sendProblem(reply, error, infrastructure);
    }
    return reply;
  });
}
