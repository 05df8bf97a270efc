import { Public } from '@belay/platform';
import { Controller, Get, Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { afterAll, expect, test } from 'vitest';
import { requireKeys, ScopeGuard } from './caller.ts';
import { Operation } from './operation.ts';

/** No handler here checks a scope, so whatever is refused is refused by the guard. */
@Controller()
class Routes {
  @Get('either')
  @Operation({ id: 'either', summary: '', scopes: ['run', 'approve'] })
  either() {
    return 'served';
  }

  @Get('any')
  @Operation({ id: 'any', summary: '', scopes: [] })
  any() {
    return 'served';
  }

  @Get('public')
  @Public()
  open() {
    return 'served';
  }

  @Get('undeclared')
  undeclared() {
    return 'served';
  }
}

const tellError = { catch: (error, host) => host.switchToHttp().getResponse().send(error.message) };

@Module({
  controllers: [Routes],
  providers: [
    { provide: APP_GUARD, useClass: ScopeGuard },
    { provide: APP_FILTER, useValue: tellError },
  ],
})
class TestModule {}

const adapter = new FastifyAdapter();
const app = await NestFactory.create(TestModule, adapter, { logger: false });
// The test's keys are the names of their one scope.
requireKeys(adapter.getInstance(), { authenticate: async (key) => ({ name: key, scopes: [key] }) });
await app.init();
afterAll(() => app.close());

test.each([
  ['/either', 'run', 'served'],
  ['/either', 'approve', 'served'],
  ['/either', 'admin', 'served'],
  ['/either', 'read', 'This needs the run or approve scope, and the key "read" has: read.'],
  ['/any', 'read', 'served'],
  ['/public', 'none', 'served'],
  ['/undeclared', 'admin', 'The route /undeclared needs @Operation or @Public.'],
])('GET %s with the scope %s gives: %s', async (url, scope, answer) => {
  const reply = await adapter.inject({ url, headers: { authorization: `Bearer ${scope}` } });
  expect(reply.body).toBe(answer);
});
