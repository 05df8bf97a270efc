import { RUN_STATUSES } from '@belay/engine';
import { z } from 'zod';
import { agentListingSchema } from '../agents/served-agents.ts';
import { jsonValue } from '../json-value.ts';
import { serverSchema } from '../tools/servers.ts';
import { diagnosticSchema } from '../workflows/workflow-view.ts';

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).readonly();
const names = listOf(z.string());
const diagnostics = listOf(diagnosticSchema);
const position = { line: z.int(), column: z.int() };
const remark = z.object({ ...position, path: z.string(), message: z.string() });

export const generatedSchema = z.object({
  source: z.string(),
  valid: z.boolean().describe('False if errors were left after the last repair.'),
  diagnostics: listOf(diagnosticSchema.extend({ severity: z.enum(['error', 'warning']) })),
});

export const SKILL_RESULTS = {
  introspect: z.object({
    skills: listOf(
      z.object({
        id: z.string(),
        description: z.string(),
        scopes: names,
        inputSchema: jsonValue,
        outputSchema: jsonValue,
      }),
    ),
    formats: names,
    specifications: listOf(
      z.object({
        specificationId: z.string(),
        skill: z.string(),
        name: z.string(),
        description: z.string().nullable(),
        revision: z.int(),
        inputSchema: jsonValue,
      }),
    ),
    servers: listOf(serverSchema.extend({ tools: names })),
    agents: listOf(agentListingSchema),
  }),
  generate: generatedSchema,
  build: z.object({
    valid: z.boolean(),
    errors: diagnostics,
    warnings: diagnostics,
    advice: diagnostics.optional(),
    plan_hash: z.string().nullable(),
  }),
  test: z.object({
    passed: z.int(),
    failed: z.int(),
    cases: listOf(
      z.object({
        ...position,
        name: z.string(),
        passed: z.boolean(),
        status: z.enum(RUN_STATUSES),
        problems: listOf(z.object({ ...position, message: z.string() })),
        notes: names,
        duration_ms: z.number(),
      }),
    ),
    unreached: names,
  }),
  commit: z.object({ id: z.string(), revision: z.int() }),
  upgrade: z.object({
    source: z.string(),
    changes: listOf(remark.extend({ kind: z.enum(['changed', 'not_carried']) })),
    kept: listOf(remark),
    errors: diagnostics,
  }),
};

export type SkillResult<Skill extends keyof typeof SKILL_RESULTS> = z.infer<(typeof SKILL_RESULTS)[Skill]>;
