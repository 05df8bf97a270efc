import { Controller, Get, type OnModuleDestroy, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Alerts } from '../health/alerts.ts';
import { Readiness } from '../health/readiness.ts';
import { Public } from '../serving/access.ts';

@Controller()
export class HealthController implements OnModuleDestroy {
  #stopping = false;

  constructor(
    private readonly readiness: Readiness,
    private readonly alerts: Alerts,
  ) {}

  onModuleDestroy(): void {
    this.#stopping = true;
  }

  @Public()
  @Get('healthz')
  alive() {
    return { status: 'ok' };
  }

  /** This route is public, so it gives only reasons that reveal nothing. The others go to the log. */
  @Public()
  @Get('readyz')
  async ready(@Res({ passthrough: true }) reply: FastifyReply) {
    const results = await this.readiness.check();
    const status = this.#stopping ? 'stopping' : results.every(({ passed }) => passed) ? 'ok' : 'failing';
    reply.status(status === 'ok' ? 200 : 503);
    const checks = Object.fromEntries(results.map(({ name, passed }) => [name, passed ? 'ok' : 'failing']));
    const alerts = this.alerts.names;
    const reasons = results.flatMap(({ publicReason }) => publicReason ?? []);
    return {
      status: status === 'ok' && alerts.length > 0 ? 'degraded' : status,
      checks,
      ...(reasons.length > 0 && { reasons }),
      ...(alerts.length > 0 && { alerts }),
    };
  }
}
