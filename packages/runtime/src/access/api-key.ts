import { hash, randomBytes } from 'node:crypto';
import { BelayError } from '@belay/workflow-model';
import { validate as isUuid } from 'uuid';
import { z } from 'zod';
import type { Idempotency } from '../idempotency/idempotency.ts';
import { type Page, type PageRequest, pageOf } from '../page.ts';
import type { KeyStore, StoredKey } from '../ports/key-store.ts';
import type { SecretGuard } from '../secrets.ts';
import {
  DEFAULT_NAMESPACE,
  isReservedName,
  isTokenName,
  namespaceSchema,
  type Principal,
  requireScope,
  SCOPES,
} from './principal.ts';

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'must not hold control characters');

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
