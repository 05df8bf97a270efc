import { hasEnded } from '@belay/engine';
import {
  type CallableWorkflow,
  type DuplicateReceipt,
  hasScope,
  isReceipt,
  type LaunchedRun,
  mayAnswer,
} from '@belay/runtime';
import { BelayError, type JsonObject, splitJob } from '@belay/workflow-model';
import type { Tool } from '@modelcontextprotocol/server';
import { declaresTasksExtension, type TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { type Call, type CallOutcome, timeLeft } from '../calls/call.ts';
import { reportProgress } from '../calls/progress.ts';
import { failureOf, outputSchemaOf, toolFailure, toolResult } from '../calls/results.ts';
import { type RunWithItems, resumedRunId, waitAndAsk } from '../calls/wait-and-ask.ts';
import { IDEMPOTENCY_HELP, MAY_DO_ANYTHING } from './case-tools.ts';
import { outcomeOf, outcomeShape } from './case-views.ts';

/** A run that ends within this time gets a direct result, even if the client supports tasks. */
const BEFORE_TASK_MS = 1000;

const outputSchema = outputSchemaOf(outcomeShape);

export function workflowTool(callable: CallableWorkflow): Tool {
  const { toolName, name, description, inputSchema } = callable;
  const key = takesKey(callable) && { idempotencyKey: { type: 'string', description: IDEMPOTENCY_HELP } };
  const schema: Tool['inputSchema'] = JSON.parse(
    JSON.stringify({ ...inputSchema, properties: { ...inputSchema.properties, ...key } }),
  );
  return {
    name: toolName,
    title: name,
    description: description ?? `Runs the workflow ${JSON.stringify(name)}.`,
    inputSchema: schema,
    outputSchema,
    annotations: MAY_DO_ANYTHING,
  };
}

export async function runWorkflow(
  call: Call,
  tasks: TasksExtension,
  name: string,
  given: JsonObject,
): Promise<CallOutcome> {
  const resumed = resumedRunId(call);
  if (resumed !== undefined) return follow(call, tasks, resumed);
  const launched = await launch(call, name, given);
  return isReceipt(launched) ? statusOnly(call, launched.id) : follow(call, tasks, launched.id, launched.duplicate);
}

/** For a duplicate of a run that this key may not read. */
async function statusOnly(call: Call, caseId: string): Promise<CallOutcome> {
  const wait = { ms: timeLeft(call), signal: call.signal };
  using _ = reportProgress(call, caseId);
  const { status } = await call.runs.read(
    { runId: caseId, namespace: call.principal.namespace },
    { wait, steps: false },
  );
  const body = { caseId, status, output: null, duplicate: true };
  const message = `Someone else started this case, and this key may see only its status: ${status}.`;
  return hasEnded(status) && status !== 'completed'
    ? toolFailure({ code: status, message }, body)
    : toolResult({ ...body, next: message });
}

async function follow(call: Call, tasks: TasksExtension, caseId: string, duplicate?: true): Promise<CallOutcome> {
  try {
    const takesTasks = declaresTasksExtension(call.context) && hasScope(call.principal, 'read');
    const deadline = takesTasks ? Math.min(call.deadline, performance.now() + BEFORE_TASK_MS) : call.deadline;
    using _ = reportProgress(call, caseId);
    const reached = await waitAndAsk({ ...call, deadline }, caseId);
    if ('resultType' in reached) return reached;
    if (takesTasks && !needsCaller(call, reached)) return await tasks.create(call.context, { context: { caseId } });
    return outcomeOf(call, reached, duplicate);
  } catch (error) {
    // Include the case id in the error. The run goes on, and a caller without its id would start another.
    return failureOf(error, call.problems, { caseId });
  }
}

async function launch(call: Call, name: string, given: JsonObject): Promise<LaunchedRun | DuplicateReceipt> {
  const { callables, launcher, principal } = call;
  const callable = await callables.byToolName(principal, name);
  if (!callable)
    throw new BelayError('not_found', `There is no tool called ${JSON.stringify(name)}. List the tools again.`);
  const { idempotencyKey: written, ...rest } = given;
  const [key, values] = takesKey(callable) ? [written, rest] : [undefined, given];
  const idempotencyKey = key ?? call.idempotencyKey;
  if (idempotencyKey !== undefined && typeof idempotencyKey !== 'string')
    throw new BelayError('invalid_request', 'idempotencyKey must be text.');
  const request = { workflow: callable.id, ...splitJob(values, callable.takesJob), idempotencyKey };
  return launcher.launch(principal, request);
}

/**
 * Whether to add an `idempotencyKey` argument to the tool. It is not added if the workflow has an input of that name.
 */
function takesKey({ inputSchema }: CallableWorkflow): boolean {
  return !Object.hasOwn(inputSchema.properties, 'idempotencyKey');
}

/**
 * Whether to reply directly rather than with a task: the run has ended, or has an item that this key may answer. A
 * client that polls a task would never show that item to its model.
 */
function needsCaller({ principal }: Call, { run, items }: RunWithItems): boolean {
  return hasEnded(run.status) || items.some((item) => mayAnswer(principal, item));
}
