import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { McpController } from './mcp.controller.ts';
import { McpTransports } from './transport/transports.ts';
@Module({
  imports: [ServingModule],
  controllers: [McpController],
  providers: [McpTransports],
  exports: [McpTransports],
})
export class McpModule {}
