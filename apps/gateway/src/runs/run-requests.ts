import { RUN_STATUSES } from '@belay/engine';
import { jsonValue, type LaunchRequest } from '@belay/runtime';
import {
  BelayError,
  DEEPEST_VALUE,
  type Json,
  LONGEST_LABEL,
  labelProblem,
  MOST_LABELS,
  weigh,
} from '@belay/workflow-model';
import { z } from 'zod';
import { SAMPLE_WORKFLOW } from '../docs/sample-workflow.ts';
import { pageById } from '../http/paging.ts';
import { columnText, flag, trustQuery, waitSeconds } from '../http/validation.ts';

export const readQuery = z.object({
  wait: waitSeconds.default(0).describe('Seconds to wait for the run to end or to wait for someone.'),
  steps: flag.describe("With false the run's `steps` is empty, which is quicker where results are large."),
});

export const launchQuery = readQuery.extend(trustQuery.shape);

export const workflowChoice = {
  workflow_id: z.string().optional().describe('A registered workflow, at its current revision.'),
  workflow: jsonValue.optional().describe('A workflow document.'),
  source: z.string().optional().describe('A workflow document as JSON or YAML text.'),
};

export const launchFields = {
  ...workflowChoice,
  input: jsonValue.optional().describe("The run's input."),
  job: z.string().optional().describe("Which of a guide's jobs to do."),
};

export const LAUNCH_DOCS = {
  description: 'Give exactly one of workflow_id, workflow and source.',
  example: { workflow: SAMPLE_WORKFLOW },
};

const labelValue = z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, or true or false');

export const launchBody = z
  .strictObject({
    ...launchFields,
    labels: z
      .record(z.string(), labelValue)
      .optional()
      .describe(`Added to the workflow's own. At most ${MOST_LABELS}, each of up to ${LONGEST_LABEL} characters.`),
  })
  .meta(LAUNCH_DOCS);

const labelFilter = z
  .string()
  .refine(
    (text) => text.includes(':') && !labelProblem(...splitLabel(text)),
    "must be a label's name:value, such as order:1042",
  );

export function splitLabel(text: string): [name: string, value: string] {
  const colon = text.indexOf(':');
  return [text.slice(0, colon), text.slice(colon + 1)];
}

export const cancelBody = z
  .strictObject({
    compensate: z
      .boolean()
      .optional()
      .describe('With false, nothing more is undone, in the run or its children. That needs the approve scope.'),
  })
  .meta({ example: { compensate: true } });

export const retryBody = z
  .strictObject({
    from_step: z
      .string()
      .min(1)
      .optional()
      .describe("A step's id or path. Naming it confirms that its call is made again. Default: where the run failed."),
    revision: z
      .union([z.int32().min(1), z.literal('latest')], 'must be a number from 1, or "latest"')
      .optional()
      .describe("Default: the run's own."),
    source: z
      .string()
      .optional()
      .describe('A mended document to go on with, as JSON or YAML text. It needs the write scope.'),
  })
  .refine(({ revision, source }) => revision === undefined || source === undefined, {
    error: 'Give revision or source, not both.',
    when: ({ issues }) => issues.length === 0,
  })
  .meta({ example: { revision: 'latest' } });

export const moment = z
  .union(
    [z.iso.datetime({ offset: true }), z.iso.date()],
    'must be a date or a time with a zone, such as 2030-01-31T09:00:00Z',
  )
  .refine((text) => {
    const year = new Date(text).getUTCFullYear();
    return !(year < 1 || year > 9999);
  }, 'must be in the years 1 to 9999');

export const listQuery = pageById.extend({
  workflow_id: columnText.optional(),
  status: z
    .preprocess((given) => [given].flat().flatMap((part) => String(part).split(',')), z.array(z.enum(RUN_STATUSES)))
    .optional()
    .describe('One or more, repeated or parted by commas.'),
  label: z
    .preprocess((given) => [given].flat(), z.array(labelFilter).max(MOST_LABELS))
    .optional()
    .describe('`name:value`. If it is repeated, a run must have them all.'),
  created_after: moment.optional(),
  created_before: moment.optional(),
});

export function chosenWorkflow(
  body: z.infer<typeof launchBody>,
  trusted: boolean | undefined,
): LaunchRequest['workflow'] {
  const { workflow_id: id, workflow, source } = body;
  if ([id, workflow, source].filter((given) => given !== undefined).length !== 1) {
    throw new BelayError('invalid_request', 'Give exactly one of workflow_id, workflow and source.');
  }
  return id ?? { source: source ?? sourceOf(workflow ?? null), trusted };
}

function sourceOf(workflow: Json): string {
  if (Number.isFinite(weigh(workflow))) return JSON.stringify(workflow);
  throw new BelayError(
    'too_large',
    `The workflow nests more than ${DEEPEST_VALUE} levels deep (limits.document_nesting).`,
  );
}
