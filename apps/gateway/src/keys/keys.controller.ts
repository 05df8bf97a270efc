import {
  createdKeySchema,
  Idempotency,
  type KeyRequest,
  Keys,
  keyRequestSchema,
  keySchema,
  type Principal,
  type RepeatableRequest,
} from '@belay/runtime';
import { Body, Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { pageById, sendPage } from '../http/paging.ts';
import { Repeat } from '../http/repeat.ts';

const currentKey = keySchema
  .pick({ name: true, namespace: true, scopes: true, roles: true })
  .extend({ is_first_admin: z.boolean().describe('Whether it may mark a workflow as trusted.') });

@Controller('keys')
export class KeysController {
  constructor(
    private readonly keys: Keys,
    private readonly idempotency: Idempotency,
  ) {}

  @Post()
  @Operation({ summary: 'Make an API key', scopes: ['admin'], status: 201, reply: createdKeySchema, mutates: true })
  create(
    @Caller() caller: Principal,
    @Body({ schema: keyRequestSchema }) body: KeyRequest,
    @Repeat() repeat: RepeatableRequest,
  ) {
    return this.idempotency.once(
      caller,
      repeat,
      (id) => this.keys.create(caller, body, id),
      ({ key: _, ...kept }) => kept,
    );
  }

  @Get()
  @Operation({ summary: 'List API keys', scopes: ['admin'], reply: z.array(keySchema) })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: pageById }) page: z.infer<typeof pageById>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.keys.list(caller, page));
  }

  @Get('current')
  @Operation({ summary: 'Describe the key that the request carries', scopes: [], reply: currentKey })
  current(@Caller() { name, namespace, scopes, roles, isOperator }: Principal): z.infer<typeof currentKey> {
    return { name, namespace, scopes: [...scopes], roles: [...roles], is_first_admin: isOperator };
  }

  @Delete(':id')
  @Operation({ summary: 'Revoke an API key', scopes: ['admin'], status: 204, mutates: true })
  async revoke(@Caller() caller: Principal, @Param('id') id: string, @Repeat() repeat: RepeatableRequest) {
    await this.idempotency.once(caller, repeat, () => this.keys.revoke(caller, id));
  }
}
