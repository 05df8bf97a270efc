import { Authenticator } from '@belay/auth';
import { type App, acceptBodies, Problems } from '@belay/platform';
import { Settings } from '@belay/settings';
import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { AgentsModule } from './agents/agents.module.ts';
import { AnswersModule } from './answers/answers.module.ts';
import { AuditModule } from './audit/audit.module.ts';
import { serveConsole } from './console/serve-console.ts';
import { mountDocs } from './docs/api-docs.ts';
import { EventsModule } from './events/events.module.ts';
import { ExecutionSocket } from './executions/execution-socket.ts';
import { ExecutionsModule } from './executions/executions.module.ts';
import { GuidesModule } from './guides/guides.module.ts';
import { limitHookBodies } from './hooks/hooks.controller.ts';
import { HooksModule } from './hooks/hooks.module.ts';
import { requireKeys, ScopeGuard } from './http/caller.ts';
import { KnownQueryGuard, ValidationPipe } from './http/validation.ts';
import { KeysModule } from './keys/keys.module.ts';
import { McpModule } from './mcp/mcp.module.ts';
import { OAuthModule } from './oauth/oauth.module.ts';
import { PoliciesModule } from './policies/policies.module.ts';
import { RunsModule } from './runs/runs.module.ts';
import { ServersModule } from './servers/servers.module.ts';
import { ThreadsModule } from './threads/threads.module.ts';
import { ToolsetsModule } from './toolsets/toolsets.module.ts';
import { WorkItemsModule } from './work-items/work-items.module.ts';
import { WorkflowsModule } from './workflows/workflows.module.ts';

@Module({
  imports: [
    RunsModule,
    WorkItemsModule,
    AnswersModule,
    WorkflowsModule,
    ExecutionsModule,
    HooksModule,
    EventsModule,
    ServersModule,
    OAuthModule,
    AgentsModule,
    PoliciesModule,
    KeysModule,
    AuditModule,
    ThreadsModule,
    McpModule,
    GuidesModule,
    ToolsetsModule,
  ],
  providers: [
    { provide: APP_FILTER, useExisting: Problems },
    { provide: APP_GUARD, useClass: ScopeGuard },
    { provide: APP_GUARD, useClass: KnownQueryGuard },
    { provide: APP_PIPE, useValue: new ValidationPipe() },
  ],
})
class GatewayModule {}

/** `consoleFolder` holds the console's built files. Without it, only the API is served. */
export function gateway(consoleFolder?: string): App {
  return {
    module: GatewayModule,
    answersBadUrls: true,
    async configure(server) {
      const fastify = server.getHttpAdapter().getInstance();
      await server.get(ExecutionSocket).mount(fastify);
      requireKeys(fastify, server.get(Authenticator));
      acceptBodies(fastify, server.get(Settings));
      limitHookBodies(fastify, server.get(Settings), server.get(Problems));
      mountDocs(server);
      if (consoleFolder !== undefined) serveConsole(fastify, consoleFolder);
    },
  };
}
