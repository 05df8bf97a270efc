import { jsonValue, type Principal } from '@belay/runtime';
import { Body, Controller, Post } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { Events } from './events.ts';

const eventBody = z.strictObject({
  name: z.string(),
  key: jsonValue
    .optional()
    .describe('Text or a number. Without it, or with null, the event reaches only steps that have no key.'),
  data: jsonValue.optional().describe('The result of the steps that take it. Default: null.'),
});

@Controller('events')
export class EventsController {
  constructor(private readonly events: Events) {}

  @Post()
  @Operation({
    id: 'sendEvent',
    summary: 'Send an event to the runs that wait for it, now or later',
    scopes: ['events'],
    status: 202,
    reply: z.object({ id: z.uuid() }).meta({ id: 'EventReceipt' }),
    mutates: true,
  })
  send(
    @Caller() caller: Principal,
    @Body({ schema: eventBody }) body: z.infer<typeof eventBody>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.events.send(caller, body, idempotencyKey);
  }
}
