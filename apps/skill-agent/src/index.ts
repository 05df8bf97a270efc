import { type App, servingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AgentRoutes } from './agent-routes.ts';
import { PushService } from './push.service.ts';

@Module({ providers: [AgentRoutes, PushService] })
class SkillAgentModule {}

export function skillAgent(adminKey: string): App {
  return {
    module: { module: SkillAgentModule, imports: [servingModule(adminKey)] },
    configure: (server) => server.get(AgentRoutes).mount(server.getHttpAdapter().getInstance()),
  };
}
