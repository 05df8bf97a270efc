import type { LiveEvent } from '@belay/runtime';
import { Controller } from '@nestjs/common';
import { EventPattern, Payload } from '@nestjs/microservices';
import { RunWorker } from './driver/run-worker.ts';

@Controller()
export class LiveEventsController {
  constructor(private readonly runWorker: RunWorker) {}

  /** Without this hint, a run that is held here would find its signal only at its next commit or lease renewal. */
  @EventPattern('signalled' satisfies LiveEvent['type'])
  signalled(@Payload('runId') runId: string): void {
    this.runWorker.checkInbox(runId);
  }
}
