import { type App, ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AgentRoutes } from './agent-routes.ts';
import { PushService } from './push.service.ts';

@Module({ imports: [ServingModule], providers: [AgentRoutes, PushService] })
class SkillAgentModule {}

export const skillAgent: App = {
  module: SkillAgentModule,
  configure: (server) => server.get(AgentRoutes).mount(server.getHttpAdapter().getInstance()),
};
