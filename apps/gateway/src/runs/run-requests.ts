import { jsonValue, type Submission } from '@belay/runtime';
import { BelayError, DEEPEST_VALUE, type Json, weigh } from '@belay/workflow-model';
import { z } from 'zod';

export const waitQuery = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .max(3600)
    .default(0)
    .describe('Seconds to wait for the run to end or to wait for someone.'),
});

export const launchQuery = waitQuery.extend({
  trusted: z
    .stringbool()
    .optional()
    .describe("Counts the workflow as one of the operator's files. Only for the first admin key."),
});

export const launchBody = z
  .strictObject({
    workflow: jsonValue.optional().describe('A workflow document.'),
    source: z.string().optional().describe('A workflow document as JSON or YAML text.'),
    input: jsonValue.optional(),
  })
  .refine(
    (body) => (body.workflow === undefined) !== (body.source === undefined),
    'Give exactly one of workflow and source.',
  );

export function submissionOf(body: z.infer<typeof launchBody>, trusted: boolean | undefined): Submission {
  return { source: body.source ?? sourceOf(body.workflow ?? null), trusted };
}

function sourceOf(workflow: Json): string {
  if (Number.isFinite(weigh(workflow))) return JSON.stringify(workflow);
  throw new BelayError(
    'too_large',
    `The workflow nests more than ${DEEPEST_VALUE} levels deep (limits.document_nesting).`,
  );
}
