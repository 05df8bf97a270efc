import { Authenticator } from '@belay/auth';
import { type App, Infrastructure } from '@belay/platform';
import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { acceptBodies } from './http/body-parser.ts';
import { KeyGuard } from './http/key.guard.ts';
import { OpenRequests } from './http/open-requests.ts';
import { ProblemFilter } from './http/problem.ts';
import { ValidationPipe } from './http/validation.pipe.ts';
import { RunsController } from './runs/runs.controller.ts';
import { USE_CASES } from './use-cases.ts';
import { WorkItemsController } from './work-items/work-items.controller.ts';
import { WorkflowsController } from './workflows/workflows.controller.ts';

@Module({
  controllers: [RunsController, WorkflowsController, WorkItemsController],
  providers: [
    ...USE_CASES,
    OpenRequests,
    { provide: APP_GUARD, useClass: KeyGuard },
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_PIPE, useValue: new ValidationPipe() },
  ],
})
class GatewayModule {}

export function gateway(adminKey: string): App {
  return {
    module: { module: GatewayModule, providers: [{ provide: Authenticator, useValue: new Authenticator(adminKey) }] },
    configure: (server) => acceptBodies(server.getHttpAdapter().getInstance(), server.get(Infrastructure).settings),
  };
}
