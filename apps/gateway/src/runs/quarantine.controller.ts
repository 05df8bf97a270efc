import { type Principal, quarantineSchema } from '@belay/runtime';
import { Body, Controller, Get, Post } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { Quarantine } from './quarantine.ts';

const releaseRequest = z
  .strictObject({
    run_ids: z.array(z.string()).min(1).max(1000).optional().describe('These runs, with their descendants.'),
    all: z.literal(true).optional().describe('Every run, which also ends the quarantine.'),
  })
  .refine(({ run_ids, all }) => (run_ids === undefined) !== (all === undefined), {
    error: 'Give either "run_ids" or "all".',
    when: ({ issues }) => issues.length === 0,
  });

@Controller('quarantine')
export class QuarantineController {
  constructor(private readonly quarantine: Quarantine) {}

  @Get()
  @Operation({
    id: 'getQuarantine',
    summary: 'Tell whether the database is in quarantine after a restore, and which runs are',
    scopes: ['admin'],
    reply: quarantineSchema,
  })
  status(@Caller() caller: Principal) {
    return this.quarantine.status(caller);
  }

  @Post()
  @Operation({
    id: 'startQuarantine',
    summary: 'Declare that the database has gone back in time',
    scopes: ['admin'],
    reply: quarantineSchema,
    mutates: true,
  })
  start(@Caller() caller: Principal, @IdempotencyKey() idempotencyKey: string | undefined) {
    return this.quarantine.start(caller, idempotencyKey);
  }

  @Post('release')
  @Operation({
    id: 'releaseQuarantine',
    summary: 'Let runs in quarantine make their calls',
    scopes: ['admin'],
    reply: z.object({ released: z.int() }),
    mutates: true,
  })
  release(
    @Caller() caller: Principal,
    @Body({ schema: releaseRequest }) { run_ids }: z.infer<typeof releaseRequest>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.quarantine.release(caller, run_ids ?? 'all', idempotencyKey);
  }
}
