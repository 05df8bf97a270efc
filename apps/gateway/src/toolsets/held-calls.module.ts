import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { HeldCalls } from './held-calls.ts';
import { Presence } from './presence.ts';

@Module({ imports: [ServingModule], providers: [HeldCalls, Presence], exports: [HeldCalls] })
export class HeldCallsModule {}
