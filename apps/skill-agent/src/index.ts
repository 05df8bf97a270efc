import { type App, ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AgentRoutes } from './agent-routes.ts';
import { Agent } from './exchange.ts';
import { PushService } from './tasks/push.service.ts';
import { PushConfigs } from './tasks/push-configs.ts';
import { TaskInbox } from './tasks/task-inbox.ts';
import { Tasks } from './tasks/tasks.ts';

@Module({ imports: [ServingModule], providers: [Agent, AgentRoutes, Tasks, TaskInbox, PushConfigs, PushService] })
class SkillAgentModule {}

export const skillAgent: App = {
  module: SkillAgentModule,
  configure: (server) => server.get(AgentRoutes).mount(server.getHttpAdapter().getInstance()),
};
