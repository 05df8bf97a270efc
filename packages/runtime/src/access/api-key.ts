import { hash } from 'node:crypto';
import { z } from 'zod';
import { namespaceSchema, SCOPES } from './principal.ts';

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  // As a pattern this would go into the OpenAPI document, whose readers need not know \p.
  .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'must not hold control characters');

export const keyRequestSchema = z.strictObject({
  name: label.describe('Shown wherever the key acts, and matched against the approvers of a step.'),
  scopes: z.array(z.enum(SCOPES)).min(1),
  roles: z.array(label).max(100).optional().describe('Also matched against approvers.'),
  namespace: namespaceSchema
    .optional()
    .describe("Default: the caller's. Only an admin of the default namespace may name another."),
});

export const keySchema = z
  .object({
    id: z.uuid(),
    name: z.string(),
    namespace: z.string(),
    scopes: z.array(z.string()),
    roles: z.array(z.string()),
    created_by: z.string(),
    created_at: z.iso.datetime(),
  })
  .meta({ id: 'Key' });

export const createdKeySchema = keySchema.extend({
  key: z.string().optional().describe('Shown once, and left out of a replay.'),
});

export type KeyRequest = z.infer<typeof keyRequestSchema>;
export type Key = z.infer<typeof keySchema>;
export type CreatedKey = z.infer<typeof createdKeySchema>;

export function hashKey(key: string): string {
  return hash('sha256', key);
}
