import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { McpModule } from '../mcp/mcp.module.ts';
import { OAuthModule } from '../oauth/oauth.module.ts';
import { CallItems } from './call-items.ts';
import { HeldCallsModule } from './held-calls.module.ts';
import { ServerContent } from './server-content.ts';
import { Subscriptions } from './subscriptions.ts';
import { ToolsetCalls } from './toolset-calls.ts';
import { ToolsetTools } from './toolset-tools.ts';
import { ToolsetMcpController, ToolsetsController } from './toolsets.controller.ts';
import { Toolsets } from './toolsets.ts';

@Module({
  imports: [ServingModule, McpModule, HeldCallsModule, OAuthModule],
  controllers: [ToolsetsController, ToolsetMcpController],
  providers: [Toolsets, ToolsetTools, ToolsetCalls, CallItems, ServerContent, Subscriptions],
})
export class ToolsetsModule {}
