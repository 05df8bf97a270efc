import { parseJsonText } from '@belay/platform';
import { hasScope, ITEM_STATUSES, jsonValue } from '@belay/runtime';
import { isJsonObject, type Json, schemaProblems, splitJob } from '@belay/workflow-model';
import type { CallToolResult, Tool, ToolAnnotations } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { fromJsonText } from '../../answers/answer-form.ts';
import { readRequest } from '../../http/validation.ts';
import { type Call, timeLeft } from '../calls/call.ts';
import { reportProgress } from '../calls/progress.ts';
import { jsonSchemaOf, outputSchemaOf, toolResult } from '../calls/results.ts';
import { caseShape, caseStateOf, caseStateShape, itemsSchema, launchedCaseShape, viewItem } from './case-views.ts';
import { cursorSchema, nextCursorOf, PAGE_SIZE } from './paging.ts';

/** Annotations for tools that launch a workflow, which may have any effect and is not idempotent. */
export const MAY_DO_ANYTHING = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};
/**
 * Annotations for answering and cancelling. The first call may have any effect, and a second is refused or changes
 * nothing.
 */
const TAKES_EFFECT_ONCE = { ...MAY_DO_ANYTHING, idempotentHint: true };
const ONLY_READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

export const IDEMPOTENCY_HELP = 'Any text of your choice. A repeat of the call with the same key has no second effect.';

const idempotencyKey = z.string().optional().describe(IDEMPOTENCY_HELP);
const caseId = z.string().describe('From launch_case or a run_ tool.');
const cursor = cursorSchema.optional().describe('The nextCursor of the page before.');
const nextCursor = z.string().optional().describe('Present if there is more.');

const launchCase = defineTool(
  {
    name: 'launch_case',
    title: 'Launch a case',
    description:
      'Starts a case (a run) of a specification (a workflow), and returns at once. Follow it with get_case_state.',
    annotations: MAY_DO_ANYTHING,
    input: {
      specificationId: z.string().describe('From list_specifications.'),
      caseData: jsonValue
        .optional()
        .meta({ anyOf: [{ type: 'object' }, { type: 'string' }] })
        .describe("The input, which must fit the specification's inputSchema: an object, or one as JSON text."),
      job: z.string().optional().describe("Which of a guide's jobs to do."),
      idempotencyKey,
    },
    output: launchedCaseShape,
  },
  async (call, { specificationId: workflow, caseData, job, idempotencyKey: key = call.idempotencyKey }) => {
    const data = typeof caseData === 'string' ? parseJsonText(caseData.trim() || '{}', 'caseData') : caseData;
    const mayHoldJob = job === undefined && isJsonObject(data) && data.job !== undefined;
    const chosen = mayHoldJob
      ? splitJob(data, (await call.callables.get(call.principal, workflow)).takesJob)
      : { input: data, job };
    const run = await call.launcher.launch(call.principal, { workflow, ...chosen, idempotencyKey: key });
    return { caseId: run.id, status: run.status, ...(run.duplicate && { duplicate: true as const }) };
  },
);

const cancelCase = defineTool(
  {
    name: 'cancel_case',
    title: 'Cancel a case',
    description:
      'Stops a case and its children. Of what it has done, only the steps that have a compensation are undone.',
    annotations: TAKES_EFFECT_ONCE,
    input: {
      caseId,
      compensate: z.boolean().optional().describe('With false, nothing is undone. That needs the approve scope.'),
      idempotencyKey,
    },
    output: caseShape,
  },
  async (call, given) => {
    const run = await call.runs.cancel(
      call.principal,
      given.caseId,
      given.idempotencyKey ?? call.idempotencyKey,
      given.compensate,
    );
    return { caseId: run.id, status: run.status };
  },
);

const getCaseState = defineTool(
  {
    name: 'get_case_state',
    title: "Get a case's state",
    description: "Gives a case's status, output or error, steps and open work items.",
    annotations: ONLY_READS,
    input: {
      caseId,
      waitSeconds: z
        .number()
        .min(0)
        .optional()
        .describe(
          'Waits up to this long for the case to end or to need an answer. A long wait is cut short: call again.',
        ),
    },
    output: caseStateShape,
  },
  async (call, { caseId: id, waitSeconds = 0 }) => {
    const ms = Math.min(waitSeconds * 1000, timeLeft(call));
    using _ = ms > 0 ? reportProgress(call, id) : undefined;
    return await caseStateOf(call, await call.runs.get(call.principal, id, { wait: { ms, signal: call.signal } }));
  },
);

const listSpecifications = defineTool(
  {
    name: 'list_specifications',
    title: 'List specifications',
    description: 'Lists the specifications (workflows) that can be launched, with the input that each takes.',
    annotations: ONLY_READS,
    input: { cursor },
    output: {
      specifications: z.array(
        z.object({
          specificationId: z.string(),
          name: z.string(),
          description: z.string().nullable(),
          revision: z.int(),
          inputSchema: z.looseObject({}),
        }),
      ),
      nextCursor,
    },
  },
  async ({ callables, principal }, { cursor: after }) => {
    const page = await callables.list(principal, { limit: PAGE_SIZE, after });
    const specifications = page.items.map(({ id, name, description, revision, inputSchema }) => ({
      specificationId: id,
      name,
      description,
      revision,
      inputSchema,
    }));
    return { specifications, ...nextCursorOf(page) };
  },
);

const getWorkItems = defineTool(
  {
    name: 'get_workitems',
    title: 'Get open work items',
    description: 'Lists the approvals, questions and decisions that cases are waiting for, oldest first.',
    annotations: ONLY_READS,
    input: {
      caseId: z.string().optional().describe('Only those of this case and its children.'),
      cursor: z.uuid().optional().describe('The nextCursor of the page before.'),
    },
    output: { workItems: itemsSchema, nextCursor },
  },
  async ({ workItems, runs, principal }, { caseId: id, cursor: after }) => {
    // Read the run first, so that a wrong id gives an error rather than an empty list.
    const runId = id === undefined ? undefined : (await runs.get(principal, id)).id;
    const page = await workItems.list(principal, { runId, status: 'open', limit: PAGE_SIZE, after });
    return { workItems: page.items.map(viewItem), ...nextCursorOf(page) };
  },
);

const completeWorkItem = defineTool(
  {
    name: 'complete_workitem',
    title: 'Answer a work item',
    description:
      'Answers an open work item, so that its case goes on. Any kind but "input" needs a key with the approve scope.',
    annotations: TAKES_EFFECT_ONCE,
    input: {
      workItemId: z.string().describe('From get_workitems or get_case_state.'),
      outputData: jsonValue
        .refine((value) => value !== undefined, 'is required')
        .describe('The answer, which must fit the item\'s schema, such as {"approved": true}. It may be JSON text.'),
      idempotencyKey,
    },
    output: { workItemId: z.string(), caseId: z.string(), status: z.enum(ITEM_STATUSES).describe("The work item's.") },
  },
  async (call, { workItemId, outputData, idempotencyKey: key = call.idempotencyKey }) => {
    const output = await readAnswer(call, workItemId, outputData);
    const item = await call.workItems.complete(call.principal, workItemId, output, key);
    return { workItemId: item.id, caseId: item.run_id, status: item.status };
  },
);

/** Text is read as JSON, unless only the text itself fits the item: "12345" may be a postcode. */
async function readAnswer({ workItems, principal }: Call, id: string, given: Json): Promise<Json> {
  const parsed = fromJsonText(given);
  if (parsed === given || !hasScope(principal, 'read')) return parsed;
  const { schema } = await workItems.get(principal, id);
  const fits = (value: Json) => schemaProblems(schema, value, 'output').length === 0;
  return !fits(parsed) && fits(given) ? given : parsed;
}

export const CASE_TOOLS = new Map(
  [launchCase, cancelCase, getCaseState, listSpecifications, getWorkItems, completeWorkItem].map((made) => [
    made.definition.name,
    made,
  ]),
);

export interface CaseTool {
  readonly definition: Tool;
  call(call: Call, given: Record<string, unknown>): Promise<CallToolResult>;
}

/** One of the fixed tools: its schemas check the arguments, and are what `tools/list` shows. */
function defineTool<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(
  facts: {
    name: string;
    title: string;
    description: string;
    annotations: ToolAnnotations;
    input: Input;
    output: Output;
  },
  work: (call: Call, given: z.output<z.ZodObject<Input>>) => Promise<z.input<z.ZodObject<Output>>>,
): CaseTool {
  const { input, output, ...labels } = facts;
  const schema = z.strictObject(input);
  return {
    definition: { ...labels, inputSchema: jsonSchemaOf(schema, 'input'), outputSchema: outputSchemaOf(output) },
    async call(call, given) {
      // Models often fill an argument that they do not need with null.
      const meant = Object.entries(given).filter(([name, value]) => value !== null || name === 'outputData');
      return toolResult(await work(call, readRequest(schema, Object.fromEntries(meant), 'The tool')));
    },
  };
}
