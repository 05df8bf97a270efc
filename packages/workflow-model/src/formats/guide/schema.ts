import { z } from 'zod';
import { anyMapping, anyValue, listOf, named, toJsonSchema, word } from '../../shape/fields.ts';
import { parseDuration } from '../../values/duration.ts';
import type { JsonObject } from '../../values/json.ts';
import { gateSchema } from '../approval.ts';
import { callOptionsSchema } from '../call-options.ts';
import { workflowFields } from '../workflow-fields.ts';

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const flag = z.boolean().optional();
const toolName = word.optional().describe('server-tool, or the whole name of a tool on any server.');

/**
 * The schema of a list entry. Light validation keeps an entry that lacks a required key, so every key is optional in
 * the schema, and the required ones are listed separately.
 */
function entry<Shape extends z.ZodRawShape>(shape: Shape, ...required: (keyof Shape & string)[]) {
  return z.strictObject(shape).meta({ required });
}

export const toolGuideSchema = entry(
  {
    tool: toolName,
    category: text,
    when: text,
    notes: text,
    dangerous: flag.describe('Its calls are never repeated by themselves.'),
    requires_approval: gateSchema.optional().describe('Every call waits for an approval.'),
    preconditions: texts,
    examples: texts,
  },
  'tool',
);

export const practiceSchema = entry({ title: text, do: text, dont: text }, 'title', 'do', 'dont');

export const antiPatternSchema = entry({ pattern: text, wrong: text, why: text, correct: text }, 'pattern');

const loopSchema = z.strictObject({
  over: z
    .union([word, listOf(anyValue)], { error: 'must be text or a list' })
    .optional()
    .describe('The list to go through.'),
  item: word.optional().describe('Names the current item. Default: item.'),
  until: word.optional().describe('The step is repeated until this holds.'),
  interval: z
    .union([z.number(), z.string()], { error: 'must be a duration' })
    .refine((written) => parseDuration(written) !== undefined, 'must be seconds, or text such as "5 seconds" or "1h"')
    .optional()
    .describe('The wait between rounds.'),
  max: z.int().min(1).optional().describe('The most polls (default 1,000), or else the most items (10,000).'),
});

export const stepSchema = z.strictObject({
  name: text.describe('Its slug names the result.'),
  tool: toolName,
  action: word.optional().describe('Instead of a tool: filter, validate, present, confirm, aggregate and others.'),
  description: text,
  with: anyMapping
    .optional()
    .describe('Text may hold ${input.x}, ${steps.slug.path}, ${previous.path}, the item and ${{ an expression }}.'),
  loop: loopSchema.optional(),
  validation: z
    .strictObject({ check: word.optional(), on_fail: z.enum(['error', 'warn', 'skip']).optional() })
    .optional(),
  dangerous: flag,
  ...callOptionsSchema.shape,
});

export const jobSchema = entry(
  {
    name: text,
    description: text,
    if: word.optional().describe('The job is left out unless this holds.'),
    needs: texts.describe('The jobs that run first.'),
    strategy: z.strictObject({ parallel: flag, max_concurrent: z.int().min(1).optional() }).optional(),
    steps: z.array(stepSchema).optional(),
  },
  'steps',
);

export const exampleStepSchema = z.strictObject({
  tool: toolName,
  action: word.optional(),
  says: text,
  with: anyMapping.optional(),
});

export const exampleSchema = entry({ trigger: text, flow: z.array(exampleStepSchema).optional() }, 'trigger', 'flow');

export const settingsSchema = z.strictObject({
  dangerous: flag.describe('Every call counts as dangerous.'),
  requires_approval: gateSchema.optional().describe('A run waits for an approval before it starts.'),
  estimated_duration: text,
});

export const promptSectionsSchema = z.strictObject({ core: texts.describe('The sections that a prompt holds.') });

/** The keys that identify a guide. A problem with one of these is an error even in light validation. */
export const identitySchema = z.strictObject(workflowFields).omit({ description: true, version: true });

export const contentSchema = z.strictObject({
  description: text,
  version: text,
  category: text,
  tags: texts,
  prompt_sections: promptSectionsSchema.optional(),
  mcp_tools: z
    .union([z.boolean(), z.string(), z.array(z.string())])
    .optional()
    .describe('true, "auto" or "all" for the tools that the guide names; false for none; or a list.'),
  tool_guide: z.array(toolGuideSchema).optional(),
  overview: text,
  best_practices: z.array(practiceSchema).optional(),
  warnings: texts,
  jobs: named(jobSchema).optional(),
  examples: z.array(exampleSchema).optional(),
  anti_patterns: z.array(antiPatternSchema).optional(),
  coding_guidelines: anyValue.optional(),
  code_generation_rules: anyValue.optional(),
  settings: settingsSchema.optional(),
});

export function guideJsonSchema(): JsonObject {
  return toJsonSchema(identitySchema.extend(contentSchema.shape), 'Belay guide');
}
