import { bearerOf } from '@belay/auth';
import { DEFAULT_NAMESPACE, KeyStore, Logger, requireScope, WakeQueue } from '@belay/runtime';
import { Settings } from '@belay/settings';
import { BacklogStore } from '@belay/store';
import { BelayError } from '@belay/workflow-model';
import { Injectable } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { Readiness } from '../health/readiness.ts';
import { createAuthenticator } from '../serving/access.ts';
import { Problems } from '../serving/problem.ts';
import type { Metrics } from './metrics.ts';
import { addReadings } from './readings.ts';

/**
 * Serves `/metrics`. It authenticates the request itself, since workers and schedulers do not have the gateway's
 * authentication.
 */
@Injectable()
export class MetricsRoute {
  constructor(
    readonly settings: Settings,
    readonly backlogStore: BacklogStore,
    readonly queue: WakeQueue,
    readonly readiness: Readiness,
    readonly logger: Logger,
    private readonly keys: KeyStore,
    private readonly problems: Problems,
  ) {}

  mount(server: FastifyInstance, metrics: Metrics): void {
    const authenticator = createAuthenticator(this.settings, this.keys);
    const read = addReadings(metrics, this);
    server.get('/metrics', { config: { isPublic: true } }, async (request, reply) => {
      try {
        const principal = await authenticator.authenticateForMetrics(bearerOf(request.headers.authorization));
        requireScope(principal, 'metrics', 'read');
        if (principal.namespace !== DEFAULT_NAMESPACE)
          throw new BelayError(
            'forbidden',
            `Metrics cover every namespace, so they need a key of "${DEFAULT_NAMESPACE}".`,
          );
        await read();
        reply.type(metrics.registry.contentType).send(await metrics.registry.metrics());
      } catch (error) {
        this.problems.send(reply, error);
      }
      return reply;
    });
  }
}
