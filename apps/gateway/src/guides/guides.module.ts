import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { McpModule } from '../mcp/mcp.module.ts';
import { HeldCallsModule } from '../toolsets/held-calls.module.ts';
import { CallableTools } from './callable-tools.ts';
import { ChatsController } from './chats.controller.ts';
import { Chats } from './chats.ts';
import { GuideCalls } from './guide-calls.ts';
import { GuideSessions } from './guide-sessions.ts';
import { GuidesController } from './guides.controller.ts';
import { PublishedGuides } from './published-guides.ts';

@Module({
  imports: [ServingModule, McpModule, HeldCallsModule],
  controllers: [GuidesController, ChatsController],
  providers: [PublishedGuides, CallableTools, GuideSessions, GuideCalls, Chats],
  exports: [PublishedGuides],
})
export class GuidesModule {}
