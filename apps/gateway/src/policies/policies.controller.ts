import {
  type PolicyQuestion,
  type Principal,
  policyCheckSchema,
  policyListSchema,
  policyQuestionSchema,
} from '@belay/runtime';
import { Body, Controller, Get, Post } from '@nestjs/common';
import { Caller } from '../http/caller.ts';
import { Operation } from '../http/operation.ts';
import { PolicyChecks } from './policy-checks.ts';

@Controller('policies')
export class PoliciesController {
  constructor(private readonly checks: PolicyChecks) {}

  @Get()
  @Operation({
    id: 'listPolicies',
    summary: 'List the policies of belay.yaml',
    scopes: ['admin'],
    reply: policyListSchema,
  })
  list(@Caller() caller: Principal) {
    return this.checks.list(caller);
  }

  @Post('check')
  @Operation({
    id: 'checkPolicies',
    summary: 'Say what the policies would do to a call, without making it',
    scopes: ['admin'],
    reply: policyCheckSchema,
  })
  check(@Caller() caller: Principal, @Body({ schema: policyQuestionSchema }) question: PolicyQuestion) {
    return this.checks.check(caller, question);
  }
}
