import type { Plan } from '@belay/workflow-model';
import { z } from 'zod';
import { jsonValue } from '../json-value.ts';
import type { StoredRevision, StoredWorkflow } from '../ports/workflow-store.ts';

export const diagnosticSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    file: z.string().nullable(),
    line: z.int(),
    column: z.int(),
    path: z.string(),
    hint: z.string().nullable(),
  })
  .meta({ id: 'Diagnostic' });

const described = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  format: z.enum(['graph', 'steps', 'guide']),
  revision: z.int(),
});

export const publishedSchema = described
  .extend({ warnings: z.array(diagnosticSchema) })
  .meta({ id: 'PublishedWorkflow' });

export const workflowSummarySchema = described
  .extend({
    created_at: z.iso.datetime(),
    updated_at: z.iso.datetime(),
    next_fire_at: z.iso
      .datetime()
      .nullable()
      .describe('The next tick of its cron triggers. In the past while that tick waits.'),
  })
  .meta({ id: 'WorkflowSummary' });

export const workflowSchema = workflowSummarySchema
  .extend({
    source: z.string().describe('The text as it was saved.'),
    definition: jsonValue.describe('The same as JSON.'),
  })
  .meta({ id: 'Workflow' });

export const revisionSchema = z
  .object({ revision: z.int(), trusted: z.boolean(), created_by: z.string(), created_at: z.iso.datetime() })
  .meta({ id: 'Revision' });

export type PublishedWorkflow = z.infer<typeof publishedSchema>;
export type WorkflowSummary = z.infer<typeof workflowSummarySchema>;
export type Workflow = z.infer<typeof workflowSchema>;
export type Revision = z.infer<typeof revisionSchema>;

type Summary = Pick<WorkflowSummary, 'name' | 'description' | 'format'>;

export function summaryOf({ name, description, format }: Plan): Summary {
  return { name, description: description ?? null, format };
}

export function viewWorkflow(workflow: StoredWorkflow): WorkflowSummary {
  const { id, revision, summary, createdAt, updatedAt, nextFireAt } = workflow;
  const summarised: Summary = JSON.parse(summary);
  return {
    id,
    ...summarised,
    revision,
    created_at: createdAt.toISOString(),
    updated_at: updatedAt.toISOString(),
    next_fire_at: nextFireAt?.toISOString() ?? null,
  };
}

export function viewRevision({ revision, trusted, createdBy, createdAt }: StoredRevision): Revision {
  return { revision, trusted, created_by: createdBy, created_at: createdAt.toISOString() };
}
