import { createdKeySchema, type KeyRequest, keyRequestSchema, keySchema, type Principal } from '@belay/runtime';
import { Body, Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { IdempotencyKey, Operation } from '../http/operation.ts';
import { pageById, sendPage } from '../http/paging.ts';
import { Keys } from './keys.ts';

const currentKey = keySchema
  .pick({ name: true, namespace: true, scopes: true, roles: true })
  .extend({ is_first_admin: z.boolean().describe('Whether it may mark a workflow as trusted.') });

@Controller('keys')
export class KeysController {
  constructor(private readonly keys: Keys) {}

  @Post()
  @Operation({
    id: 'createKey',
    summary: 'Make an API key',
    scopes: ['admin'],
    status: 201,
    reply: createdKeySchema,
    mutates: true,
  })
  create(
    @Caller() caller: Principal,
    @Body({ schema: keyRequestSchema }) body: KeyRequest,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    return this.keys.create(caller, body, idempotencyKey);
  }

  @Get()
  @Operation({
    id: 'listKeys',
    summary: 'List API keys',
    headers: ['Link'],
    scopes: ['admin'],
    reply: z.array(keySchema),
  })
  async list(
    @Caller() caller: Principal,
    @Query({ schema: pageById }) page: z.infer<typeof pageById>,
    @Res({ passthrough: true }) reply: FastifyReply,
  ) {
    return sendPage(reply, await this.keys.list(caller, page));
  }

  @Get('current')
  @Operation({
    id: 'getCurrentKey',
    summary: 'Describe the key that the request carries',
    scopes: [],
    reply: currentKey,
  })
  current(@Caller() { name, namespace, scopes, roles, isOperator }: Principal): z.infer<typeof currentKey> {
    return { name, namespace, scopes: [...scopes], roles: [...roles], is_first_admin: isOperator };
  }

  @Delete(':id')
  @Operation({ id: 'revokeKey', summary: 'Revoke an API key', scopes: ['admin'], status: 204, mutates: true })
  async revoke(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @IdempotencyKey() idempotencyKey: string | undefined,
  ) {
    await this.keys.revoke(caller, id, idempotencyKey);
  }
}
