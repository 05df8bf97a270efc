import { z } from 'zod';
import { namespaceSchema } from '../access/principal.ts';
import { jsonValue } from '../json-value.ts';

const approvalView = z.object({
  approvers: z.array(z.string()).nullable().describe('Null if anyone with the approve scope may.'),
  count: z.int(),
  exclude_requester: z.boolean(),
  remind_ms: z.number().nullable(),
  timeout_ms: z.number().nullable(),
});

export const policyListSchema = z
  .object({
    policies: z.array(
      z.object({
        name: z.string(),
        tools: z.array(z.string()),
        when: z.string().nullable(),
        deny: z.string().nullable(),
        approval: approvalView.nullable(),
      }),
    ),
    warnings: z.array(z.string()).describe('The patterns that match no known tool.'),
  })
  .meta({ id: 'PolicyList' });

export const policyQuestionSchema = z.strictObject({
  tool: z.string().min(1).max(1000).describe('server.tool, Service.method, a2a:NAME or workflow:ID.'),
  arguments: jsonValue.optional().describe("The call's arguments, or the workflow's input."),
  as: z.string().min(1).max(1000).optional().describe("The caller's name. Default: your own."),
  roles: z.array(z.string()).max(1000).optional().describe('Default: those of the keys with that name.'),
  namespace: namespaceSchema.optional(),
});

export const policyCheckSchema = z
  .object({
    verdict: z.enum(['allowed', 'approval', 'denied']),
    rules: z.array(z.string()).describe('The policy that denies the call, or those that ask for an approval.'),
    message: z.string(),
    approvals: z.array(approvalView.extend({ policy: z.string() })),
    callers: z.array(z.object({ name: z.string(), roles: z.array(z.string()), namespace: z.string() })),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'PolicyCheck' });

export type PolicyList = z.infer<typeof policyListSchema>;
export type PolicyQuestion = z.infer<typeof policyQuestionSchema>;
export type PolicyCheck = z.infer<typeof policyCheckSchema>;
