import { grantSchema, loginSchema, logoutSchema, type Principal } from '@belay/runtime';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { Logins } from './logins.ts';

const user = z
  .string()
  .regex(/^[^\0]{1,500}$/, 'must be a name of up to 500 characters')
  .optional();
const loginBody = z
  .strictObject({
    server: z.string().min(1).describe('A server, service or agent that has oauth in belay.yaml.'),
    user: user.describe('For an admin, on a per_user server: "cron trigger" or "webhook trigger".'),
  })
  .meta({ example: { server: 'tracker' } });
const logoutQuery = z.object({
  user: user.describe("For an admin, on a per_user server: the id of someone else's key, or a trigger's name."),
});

@Controller('oauth')
export class LoginsController {
  constructor(private readonly logins: Logins) {}

  @Get('grants')
  @Operation({
    id: 'listGrants',
    summary: "List the servers that need a consent, and whether it is given: the namespace's, or the caller's own",
    scopes: ['read', 'run'],
    reply: z.array(grantSchema),
  })
  list(@Caller() caller: Principal) {
    return this.logins.list(caller);
  }

  @Delete('grants/:server')
  @Operation({
    id: 'logOut',
    summary: "Withdraw a consent: one's own with the run scope, any other with admin",
    scopes: ['run'],
    reply: logoutSchema,
  })
  end(
    @Caller() caller: Principal,
    @Param('server') server: string,
    @Query({ schema: logoutQuery }) query: z.infer<typeof logoutQuery>,
  ) {
    return this.logins.end(caller, server, query.user);
  }

  @Post('logins')
  @Operation({
    id: 'startLogin',
    summary: 'Get an address at which to consent: for oneself with the run scope, for the namespace with admin',
    scopes: ['run'],
    status: 201,
    reply: loginSchema,
  })
  start(@Caller() caller: Principal, @Body({ schema: loginBody }) body: z.infer<typeof loginBody>) {
    return this.logins.start(caller, body.server, body.user);
  }

  @Get('logins/:id')
  @Operation({ id: 'getLogin', summary: 'See how a login of this key stands', scopes: ['run'], reply: loginSchema })
  get(@Caller() caller: Principal, @Param('id') id: string) {
    return this.logins.get(caller, id);
  }
}
