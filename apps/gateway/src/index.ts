import { Authenticator } from '@belay/auth';
import { type App, acceptBodies, Infrastructure, ProblemFilter, ServingModule, sendProblem } from '@belay/platform';
import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { ChatsController } from './chats/chats.controller.ts';
import { serveConsole } from './console/serve-console.ts';
import { mountDocs } from './docs/api-docs.ts';
import { ExecutionSocket } from './executions/execution-socket.ts';
import { ExecutionsController } from './executions/executions.controller.ts';
import { HooksController } from './hooks/hooks.controller.ts';
import { limitHookBodies } from './hooks/limit-bodies.ts';
import { requireKeys } from './http/caller.ts';
import { KnownQueryGuard } from './http/known-query.guard.ts';
import { ValidationPipe } from './http/validation.pipe.ts';
import { KeysController } from './keys/keys.controller.ts';
import { SigningKeyController } from './keys/signing-key.controller.ts';
import { GuidesController } from './mcp/guides/guides.controller.ts';
import { McpController } from './mcp/mcp.controller.ts';
import { McpTransports } from './mcp/transport/transports.ts';
import { QuarantineController } from './runs/quarantine.controller.ts';
import { RunTestsController } from './runs/run-tests.controller.ts';
import { RunsController } from './runs/runs.controller.ts';
import { ServersController } from './servers/servers.controller.ts';
import { WorkItemsController } from './work-items/work-items.controller.ts';
import { FolderPublisher } from './workflows/folder-publisher.ts';
import { GenerationController } from './workflows/generation.controller.ts';
import { SamplesController } from './workflows/samples.controller.ts';
import { WorkflowsController } from './workflows/workflows.controller.ts';

@Module({
  imports: [ServingModule],
  controllers: [
    RunsController,
    QuarantineController,
    ChatsController,
    RunTestsController,
    WorkItemsController,
    SamplesController,
    ExecutionsController,
    WorkflowsController,
    HooksController,
    ServersController,
    KeysController,
    SigningKeyController,
    GenerationController,
    McpController,
    GuidesController,
  ],
  providers: [
    McpTransports,
    ExecutionSocket,
    FolderPublisher,
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_GUARD, useClass: KnownQueryGuard },
    { provide: APP_PIPE, useValue: new ValidationPipe() },
  ],
})
class GatewayModule {}

/** `consoleFolder` holds the console's built files. Without it, only the API is served. */
export function gateway(consoleFolder?: string): App {
  return {
    module: GatewayModule,
    refuse: sendProblem,
    async configure(server) {
      const fastify = server.getHttpAdapter().getInstance();
      await server.get(ExecutionSocket).mount(fastify);
      requireKeys(fastify, server.get(Authenticator));
      acceptBodies(fastify, server.get(Infrastructure).settings);
      limitHookBodies(fastify, server.get(Infrastructure));
      mountDocs(server);
      if (consoleFolder !== undefined) serveConsole(fastify, consoleFolder);
    },
  };
}
