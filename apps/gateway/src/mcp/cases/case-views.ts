import { hasEnded, RUN_STATUSES } from '@belay/engine';
import { consentUrlOf, hasScope, mayAnswer, type Run, type Step, type WorkItem, workItemSchema } from '@belay/runtime';
import { describeEvent } from '@belay/workflow-model';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { toolFailure, toolResult } from '../calls/results.ts';
import type { RunWithItems } from '../calls/wait-and-ask.ts';
import type { Connection } from '../transport/connection.ts';

/** The budget for all steps' inputs and outputs in one reply, which has to fit in a model's context. */
const STEP_VALUES_BYTES = 64 * 1024;

export const caseShape = { caseId: z.string(), status: z.enum(RUN_STATUSES) };

export const launchedCaseShape = {
  ...caseShape,
  duplicate: z.literal(true).optional().describe('An earlier case has the same key, so no new one was started.'),
};

export const itemsSchema = z.array(
  z.object({
    workItemId: z.string(),
    caseId: z.string(),
    kind: workItemSchema.shape.kind,
    prompt: z.string(),
    data: z.unknown(),
    schema: z.unknown().describe('The JSON Schema that outputData must fit.'),
    ...workItemSchema.pick({ version: true, quorum: true, answers: true, excluded: true }).partial().shape,
  }),
);

const failureSchema = z.looseObject({ code: z.string(), message: z.string() }).nullable();

export const caseStateShape = {
  ...caseShape,
  labels: z.record(z.string(), z.string()),
  queuedFor: z.looseObject({}).optional().describe('The concurrency key and limit that a queued case waits for.'),
  output: z.unknown(),
  error: failureSchema,
  compensation: z
    .looseObject({ status: z.string() })
    .nullable()
    .describe('How undoing the case ended, if it was undone.'),
  steps: z.array(
    z.looseObject({
      id: z.string(),
      path: z.string(),
      status: z.string(),
      input: z.unknown(),
      output: z.unknown(),
      error: failureSchema,
      truncated: z.literal(true).optional().describe('Its input and output are left out, for their size.'),
    }),
  ),
  workItems: itemsSchema,
};

export const outcomeShape = {
  ...launchedCaseShape,
  output: z.unknown().describe('Null until the case has completed.'),
  compensation: caseStateShape.compensation.optional(),
  workItems: itemsSchema.optional().describe('What a waiting case waits for.'),
  next: z.string().optional().describe('What to do about a case that has not ended.'),
};

export function viewItem({ id, run_id, kind, prompt, data, schema, version, quorum, answers, excluded }: WorkItem) {
  return {
    workItemId: id,
    caseId: run_id,
    kind,
    prompt,
    data,
    schema,
    ...(quorum && { version, quorum, answers, excluded }),
  };
}

export async function caseStateOf({ workItems, principal }: Connection, run: Run) {
  const { id, status, output, error, steps, labels, queued_for: queuedFor } = run;
  const items = hasEnded(status)
    ? []
    : (await workItems.list(principal, { runId: id, status: 'open', limit: 1000 })).items;
  return {
    caseId: id,
    status,
    labels,
    ...(queuedFor && { queuedFor }),
    output,
    error,
    compensation: run.compensation,
    steps: withinBudget(steps),
    workItems: items.map(viewItem),
  };
}

/** What a `run_` tool answers. A case that has not ended is no failure. */
export function outcomeOf(connection: Connection, { run, items }: RunWithItems, duplicate?: true): CallToolResult {
  const { id: caseId, status, output, error, compensation } = run;
  const body = { caseId, status, output, ...(compensation && { compensation }), ...(duplicate && { duplicate }) };
  if (status === 'completed') return toolResult(body);
  if (hasEnded(status)) return toolFailure(error ?? { code: status, message: `The case was ${status}.` }, body);
  const next = `The case goes on, so do not start it again. ${adviceOn(connection, items) || adviceOnEvents(connection, run)}Call get_case_state with waitSeconds for its result.`;
  return toolResult({ ...body, ...(items.length > 0 && { workItems: items.map(viewItem) }), next });
}

/** What to tell a model, if any of the items waits for a consent. */
export function adviceOnConsent(items: readonly WorkItem[]): string | undefined {
  const url = items.map(consentUrlOf).find(Boolean);
  return url && `It waits for a consent. Ask your user to open ${url} in a browser, after which it goes on by itself.`;
}

function adviceOn({ principal }: Connection, items: readonly WorkItem[]): string {
  if (items.length === 0) return '';
  const consent = adviceOnConsent(items);
  if (consent) return `${consent} `;
  return items.some((item) => mayAnswer(principal, item))
    ? 'Ask your user, and give their answer with complete_workitem. '
    : 'It waits for a person, whose answer this key may not give. Tell your user. ';
}

/** A key that may not read is shown no work items, so for it a waiting run may wait for either. */
function adviceOnEvents({ principal }: Connection, { status, steps }: RunWithItems['run']): string {
  if (status !== 'waiting' || !hasScope(principal, 'read')) return '';
  const event = steps.find((step) => step.event && step.status === 'waiting')?.event;
  return `It waits for ${event ? describeEvent(event) : 'an event'} from another system, which may take long. Tell your user. `;
}

/** Leaves out the inputs and outputs that do not fit the budget. Later steps have priority. */
function withinBudget(steps: readonly Step[]) {
  let left = STEP_VALUES_BYTES;
  const shown = steps.toReversed().map((step) => {
    const size = JSON.stringify([step.input, step.output]).length;
    if (size > left) return { ...step, input: null, output: null, truncated: true as const };
    left -= size;
    return step;
  });
  return shown.toReversed();
}
