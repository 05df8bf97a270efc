import {
  anyMapping,
  anyValue,
  duration,
  gateSchema,
  headerFields,
  type JsonObject,
  listOf,
  named,
  parseMoment,
  reconcileSchema,
  toJsonSchema,
} from '@belay/workflow-model';
import { z } from 'zod';

const NOT_A_MOMENT = 'must be a time with its zone, such as "2030-01-31T09:00:00Z"';

const moment = z.string().transform((written, context) => {
  const at = parseMoment(written);
  if (at === undefined) context.addIssue({ code: 'custom', message: NOT_A_MOMENT });
  return at ?? z.NEVER;
});

const flagOrMessage = z.union([z.literal(true), z.string()], { error: 'must be true, or a message' });

const toolCallSchema = z.strictObject({
  name: z.string().describe("As the model knows it: a tool's id, server__tool or transfer_to_AGENT."),
  arguments: anyValue.optional(),
  problem: z.string().optional().describe('Makes it a bad call: nothing is sent, and the model is told this.'),
});

export const mockSchema = z.strictObject({
  result: anyValue.optional(),
  undoable: z.literal(true).optional().describe('The child run has something to undo, which STEP:undo then mocks.'),
  error: z.string().optional().describe('The other side answers with this error.'),
  code: z.string().optional().describe("The error's code."),
  final: z.boolean().optional().describe('The error is never retried.'),
  outcome: z.enum(['unknown']).optional().describe('The error is final, and the call may have had its effect.'),
  timeout: flagOrMessage.optional().describe("The call's timeout passes."),
  unknown: flagOrMessage.optional().describe('The connection breaks after the call was sent.'),
  unreachable: flagOrMessage.optional().describe('The call cannot be sent.'),
  pending: z.literal(true).optional().describe('The call does not end until it is cancelled.'),
  asks: z
    .strictObject({ prompt: z.string(), schema: anyMapping.optional() })
    .optional()
    .describe('The tool asks a question. Once it is answered, the next mock is used.'),
  text: z.string().optional().describe('What a model says.'),
  answer: anyValue.optional().describe("A model's structured answer."),
  tool_calls: listOf(toolCallSchema).optional().describe('The tools that a model asks for.'),
  tokens: z.int().min(0).optional().describe("The turn's output tokens, which count against max_tokens."),
  usage: z
    .strictObject({
      input_tokens: z.int().min(0).optional(),
      output_tokens: z.int().min(0).optional(),
      cost: z.number().min(0).optional(),
    })
    .optional()
    .describe("What the turn, the tool or the child run used, which counts against the workflow's budget."),
  flagged: z.boolean().optional().describe("Moderation's verdict."),
  categories: listOf(z.string()).optional(),
  after: duration.optional().describe('How long the call takes.'),
});

const toolSchema = z.strictObject({
  requires_approval: gateSchema.optional(),
  repeatable: z.boolean().optional(),
  idempotent: z.boolean().optional().describe('The server annotates it as read-only or idempotent.'),
  input_schema: anyMapping.optional(),
  reconcile: reconcileSchema.optional().describe('In place of the rule in belay.yaml.'),
});

export const errorSchema = z.strictObject({
  code: z.string().optional(),
  step: z.string().nullable().optional(),
  message: z.string().optional().describe('A part of the message.'),
});

const threadsSchema = named(
  listOf(z.strictObject({ role: z.enum(['user', 'assistant', 'tool']), content: z.string() })),
);

const timelineEntry = z.strictObject({
  path: z.string().optional().describe('The call, work item or timer that ends.'),
  at: moment,
  by: z.string().optional(),
});

/**
 * The schema of a case. Three keys can be written in two forms. The editors' schema passes a union of both for them.
 * The reader checks those keys separately, because `checkShape` cannot coerce a value inside a union.
 */
function caseWith<Part extends z.ZodType>(parts: Record<'mocks' | 'arguments' | 'error', Part>) {
  return z.strictObject({
    name: z.string().min(1),
    description: z.string().optional(),
    job: z.string().optional().describe("Which of a guide's jobs to do."),
    judge: z.enum(['human', 'model']).optional().describe('Default: guides.judge in belay.yaml.'),
    input: anyMapping.optional(),
    now: moment.optional().describe('When the run starts. Default: 2030-01-01T00:00:00Z.'),
    run_id: z
      .string()
      .min(1)
      .optional()
      .describe("The run's id, with which idempotency keys begin. Default: test-run."),
    caller: z
      .preprocess(
        (given) => (typeof given === 'string' ? { name: given } : given),
        z.strictObject({
          name: z.string().optional(),
          roles: listOf(z.string()).optional(),
          namespace: z.string().optional(),
        }),
      )
      .optional()
      .describe('Who starts the run, as policies see them. Default: test, with no roles.'),
    tools: named(toolSchema).optional().describe('What the servers and settings would say, by server.tool.'),
    mocks: named(parts.mocks).optional().describe('By step id or path. A list gives one per call.'),
    answers: named(anyValue).optional().describe('For work items, by step id or path. A list gives one per item.'),
    by: z.string().optional().describe('Who answers. Default: tester.'),
    timeouts: listOf(z.string()).optional().describe('The work items and event steps whose time runs out.'),
    events: z
      .array(
        z.strictObject({
          name: z.string(),
          key: anyValue.meta({ type: ['string', 'number'] }).optional(),
          data: anyValue.optional(),
          after: duration.optional().describe('How long after the start it is sent. Default: at once.'),
        }),
      )
      .optional()
      .describe('The events that are sent to the run.'),
    context_id: z.string().optional().describe('The value of run.context_id. Default: null.'),
    threads: threadsSchema.optional().describe("By name, each thread's earlier messages."),
    cancel: z.boolean().optional().describe('Cancel the run once it has nothing left to do but wait.'),
    compensate: z.boolean().optional().describe('With false, `cancel` undoes nothing.'),
    timeline: z.array(timelineEntry).max(1_000_000).optional().describe('The order in which things end, and when.'),
    expect: z
      .strictObject({
        status: z.enum(['completed', 'failed', 'waiting', 'cancelled']).optional(),
        output: anyValue.optional(),
        error: parts.error.optional(),
        calls: z
          .array(anyValue.meta({ type: 'string' }))
          .optional()
          .describe('Every call that is sent, in order.'),
        compensations: z
          .array(anyValue.meta({ type: 'string' }))
          .optional()
          .describe('The steps that are undone, in the order in which they are.'),
        compensation: z
          .preprocess(
            (given) => (typeof given === 'string' ? { status: given } : given),
            z.strictObject({ status: z.enum(['completed', 'failed']) }).nullable(),
          )
          .optional()
          .describe("The run's `compensation`."),
        threads: threadsSchema.optional().describe('By name, all that each thread holds afterwards.'),
        arguments: named(parts.arguments).optional().describe('By step id or path. A list gives one per call.'),
      })
      .optional(),
  });
}

function fileWith<Cases extends z.ZodType>(cases: Cases) {
  return z.strictObject({
    ...headerFields,
    workflow: z.string().min(1).optional().describe("The workflow's file, relative to this one."),
    source: z.string().optional().describe("The workflow's text, in place of a file."),
    cases,
  });
}

export const caseSchema = caseWith({ mocks: anyValue, arguments: anyValue, error: anyValue });
export const fileSchema = fileWith(listOf(anyValue));

export type Mock = z.output<typeof mockSchema>;
export type TimelineEntry = z.output<typeof timelineEntry>;
export type ToolFacts = z.output<typeof toolSchema>;

export function testJsonSchema(): JsonObject {
  const oneOrList = (one: z.ZodType) => z.union([one, z.array(one)]);
  const error = z.union([z.string(), errorSchema]);
  const written = caseWith<z.ZodType>({ mocks: oneOrList(mockSchema), arguments: oneOrList(anyMapping), error });
  return toJsonSchema(fileWith(z.array(written)), 'Belay test file');
}
