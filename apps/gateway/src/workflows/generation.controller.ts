import { generateRequestSchema, type Principal, runSchema } from '@belay/runtime';
import { Body, Controller, Post } from '@nestjs/common';
import type { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { Generation } from './generation.ts';

@Controller('workflows')
export class GenerationController {
  constructor(private readonly generation: Generation) {}

  @Post('generate')
  @Operation({
    id: 'generateWorkflow',
    summary: "Have a model write a workflow. The run's output is {source, valid, diagnostics}",
    scopes: ['run', 'write'],
    status: 202,
    reply: runSchema,
    mutates: true,
  })
  generate(
    @Caller() caller: Principal,
    @Body({ schema: generateRequestSchema }) body: z.infer<typeof generateRequestSchema>,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.generation.launch(caller, body, idempotencyKey);
  }
}
