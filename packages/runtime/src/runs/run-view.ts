import { type Failure, hasEnded, RUN_STATUSES, SEMANTICS_VERSION, type Usage, VERDICTS } from '@belay/engine';
import { type CallTarget, isJsonObject, type Json } from '@belay/workflow-model';
import { z } from 'zod';
import { decodeRecords } from '../journal/entry-codec.ts';
import { jsonValue, readJson } from '../json-value.ts';
import type { StoredRun } from '../ports/run-store.ts';
import type { StoredQueue } from './run-keys.ts';

const name = (description: string) => z.string().optional().describe(description);

export const stepTargetSchema = z
  .object({
    kind: z
      .string()
      .describe('Such as `tool`, `service`, `workflow`, `model`, `a2a` or `handoff`. Expect other kinds too.'),
    server: name('Of a `tool`.'),
    tool: name('Of a `tool`.'),
    dangerous: z.literal(true).optional().describe('Where a guide says so of a `tool`.'),
    service: name('Of a `service`.'),
    method: name('Of a `service`.'),
    workflow: name("The id of a child run's `workflow`."),
    job: name("Of a child run's `workflow`, if the step names one."),
    agent: name('Of an `a2a` task or a `handoff`.'),
    skill: name("Of a `skill` of Belay's own agent."),
  })
  .meta({ id: 'StepTarget', description: 'What a step calls.' });

/**
 * Keeps only the fields of `stepTargetSchema`, so that a target can gain internal fields without making them public.
 */
export function viewTarget(target: CallTarget | undefined): z.infer<typeof stepTargetSchema> | null {
  return target ? stepTargetSchema.parse(target) : null;
}

const SUB_AGENT = /\/tools(?:#\d+)?\[\d+\]\/ask$/;

/** The agent that takes a turn, or that is asked by another. */
export function viewAgent({ path, target, input }: { path: string; target?: CallTarget; input: Json }): {
  agent?: string;
} {
  const isAgent = target ? target.kind === 'model' : input !== null && SUB_AGENT.test(path);
  return isAgent && isJsonObject(input) && typeof input.agent === 'string' ? { agent: input.agent } : {};
}

export const failureSchema = z
  .object({
    code: z.string(),
    message: z.string(),
    step: z.string().nullable(),
    outcome: z.literal('unknown').optional().describe('Present when the call may have had its effect.'),
  })
  .meta({ id: 'Failure' });

export const compensationSchema = z
  .object({ status: z.enum(['completed', 'failed']).describe('`failed` if anything was left that should be undone.') })
  .meta({ id: 'Compensation' });

export function viewCompensation(status: string | null | undefined): z.infer<typeof compensationSchema> | null {
  return status === 'completed' || status === 'failed' ? { status } : null;
}

export const usageSchema = z
  .object({
    input_tokens: z.int(),
    output_tokens: z.int(),
    cost: z.number().optional().describe('Present if the cost of all of these tokens is known.'),
  })
  .meta({ id: 'Usage' });

const budgetSchema = z
  .object({
    cost: z.number().optional(),
    tokens: z.int().optional(),
    spent: z
      .object({
        cost: z.number().optional().describe('Present if the budget has a cost.'),
        tokens: z.int(),
      })
      .describe('So far, with children that are under way, and estimates for what a provider did not report.'),
  })
  .meta({ id: 'Budget' });

export const probeSchema = z
  .object({
    verdict: z.enum(VERDICTS).describe('`not_found` becomes `did_not_happen` when a probe after `retry_after` agrees.'),
    message: z.string(),
  })
  .meta({ id: 'Probe' });

export const awaitedEventSchema = z
  .object({ name: z.string(), key: z.string().nullable().describe('Null if any key will do.') })
  .meta({ id: 'AwaitedEvent' });

export const verdictSchema = z
  .object({ verdict: z.enum(['denied', 'approval']), rules: z.array(z.string()).describe("The policies' names.") })
  .meta({ id: 'PolicyVerdict' });

export const stepSchema = z
  .object({
    id: z.string(),
    path: z.string().describe('Names this activation of the step, such as `review#2/each[3]/call`.'),
    status: z.enum(['running', 'waiting', 'completed', 'failed', 'cancelled']),
    target: stepTargetSchema.nullable(),
    agent: name("On a turn, the agent that takes it. On the step around a sub-agent's turns, that agent."),
    child: z
      .object({ id: z.uuid(), status: z.enum(RUN_STATUSES) })
      .optional()
      .describe("On an agent's call of a workflow: the run that it started."),
    event: awaitedEventSchema.optional().describe('On an `event` step: what it waits for, or waited for.'),
    attempts: z.int(),
    reused: z.boolean().describe('Whether a retry took it over from the earlier run, without doing it again.'),
    reconciled: z.literal(true).optional().describe('Its outcome was unknown, and its result comes from a probe.'),
    policy: verdictSchema.optional().describe('Present if a policy denied its call, or asked for an approval.'),
    undone: z.literal(true).optional().describe('Its effect was undone, by the step with the id `ID:undo`.'),
    probes: z
      .array(probeSchema)
      .optional()
      .describe('What each probe showed. The probes are steps too, with the id `ID:probe`.'),
    usage: usageSchema.nullable(),
    input: jsonValue,
    output: jsonValue,
    error: failureSchema.nullable(),
    warning: z
      .string()
      .optional()
      .describe(
        'On a check that failed and let the run go on, on a call while it waits for a pool with no worker, and on one whose tool sent text beside its structured result.',
      ),
    started_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Step' });

export const runSummarySchema = z
  .object({
    id: z.uuid(),
    workflow_id: z.string(),
    revision: z.int().nullable().describe('Null for a workflow that was sent with the request.'),
    job: z.string().nullable().describe('For a guide: the job that the run does.'),
    status: z.enum(RUN_STATUSES),
    input: jsonValue,
    output: jsonValue,
    error: failureSchema.nullable(),
    compensation: compensationSchema.nullable().describe('How undoing the run ended. Null if nothing was undone.'),
    undoing: z
      .literal(true)
      .optional()
      .describe('The run takes no further step, and ends once what it has done is undone.'),
    usage: usageSchema.nullable().describe("Tokens, its children's included. Null if no model was used."),
    budget: budgetSchema.optional().describe('On a run that has started, if its own workflow has one.'),
    parent_id: z.uuid().nullable().describe('For a child run: the run that started it.'),
    root_id: z.uuid().nullable().describe('For a child run: the topmost run of its family.'),
    retry_of: z.uuid().nullable().describe('For a retry: the run that it goes on from.'),
    undo_of: z.uuid().optional().describe('For a run that only undoes a completed child run: that child.'),
    started_by: z.string(),
    labels: z.record(z.string(), z.string()),
    queued_for: z
      .object({
        key: z.string().nullable().describe("Null if all of the workflow's runs share one queue."),
        limit: z.int(),
        held_by: z.array(z.uuid()).optional().describe('Up to 10 of the runs that have a place. Lists leave it out.'),
      })
      .optional()
      .describe("On a run that waits for a place under its workflow's `concurrency`."),
    warning: z
      .string()
      .optional()
      .describe('On an unfinished run that is in quarantine, or that no worker of this version of Belay can take.'),
    created_at: z.iso.datetime(),
    ended_at: z.iso.datetime().nullable(),
  })
  .meta({ id: 'RunSummary' });

export const runSchema = runSummarySchema
  .extend({
    undo_reason: z
      .string()
      .optional()
      .describe('With `undoing`: the failure or the timeout, or who cancelled the run.'),
    steps: z
      .array(stepSchema)
      .describe('The latest 1,000, or fewer if they are large, in the order in which they started.'),
  })
  .meta({ id: 'Run' });

export type Step = z.infer<typeof stepSchema>;
export type RunSummary = z.infer<typeof runSummarySchema>;
export type Run = z.infer<typeof runSchema>;

export function viewRun(run: StoredRun): RunSummary {
  const error: Failure | null = JSON.parse(run.error ?? 'null');
  const usage: Usage | null = JSON.parse(run.usage ?? 'null');
  const warning = warningOf(run);
  return {
    id: run.id,
    workflow_id: run.workflowId,
    revision: run.revision,
    job: run.job,
    status: run.status,
    input: readJson(run.input),
    output: readJson(run.output),
    error,
    compensation: viewCompensation(run.compensation),
    ...(run.compensation === 'undoing' && { undoing: true }),
    usage,
    ...(run.budget && { budget: viewBudget(run.budget) }),
    parent_id: run.ancestors.at(-1) ?? null,
    root_id: run.ancestors[0] ?? null,
    retry_of: run.retryOf,
    ...(run.undoOf && { undo_of: run.undoOf }),
    started_by: run.startedBy,
    labels: JSON.parse(run.labels ?? '{}'),
    ...queuedFor(run),
    ...(warning !== undefined && { warning }),
    created_at: run.createdAt.toISOString(),
    ended_at: run.endedAt?.toISOString() ?? null,
  };
}

/** Without a limit on cost, a model may have had no price, and the sum may be only a part. */
function viewBudget(budget: NonNullable<StoredRun['budget']>): z.infer<typeof budgetSchema> {
  return budget.cost === undefined ? { ...budget, spent: { tokens: budget.spent.tokens } } : budget;
}

function queuedFor({ state, queue, heldBy }: StoredRun): Pick<RunSummary, 'queued_for'> {
  if (state !== 'held' || queue === null) return {};
  const { key, limit }: StoredQueue = JSON.parse(queue);
  return { queued_for: { key, limit, ...(heldBy && { held_by: [...heldBy] }) } };
}

function warningOf({ status, semantics, quarantinedAt }: StoredRun): string | undefined {
  if (hasEnded(status)) return undefined;
  if (semantics < 1 || semantics > SEMANTICS_VERSION) return whyStranded(semantics);
  if (quarantinedAt === null) return undefined;
  return 'The run is in quarantine, since the database is a copy or has gone back in time. It asks before each call that is not repeatable, until it is released with belay quarantine release.';
}

export function whyStranded(semantics: number): string {
  return `No worker of this version of Belay can take the run: it has semantics version ${semantics}, and they know 1 to ${SEMANTICS_VERSION}. Start a worker of the version that wrote it.`;
}

export function viewUndoReason(run: StoredRun, entries: readonly string[]): Pick<Run, 'undo_reason'> {
  for (const record of run.compensation === 'undoing' ? entries.flatMap(decodeRecords) : [])
    if (record.type === 'run_status' && record.undoing) return { undo_reason: record.undoing.reason };
  return {};
}

/** Folds journal entries' records into the steps numbered `first` to `last`. */
export function viewSteps(run: StoredRun, entries: readonly string[], first: number, last: number): Step[] {
  const steps = new Map<number, Step>();
  const lasting = new Set<Step>();
  for (const record of entries.flatMap(decodeRecords)) {
    if (record.type === 'run_status' || record.step < first || record.step > last) continue;
    if (record.type === 'step_started') {
      const { id, path, input } = record;
      const times = { started_at: new Date(record.at).toISOString(), ended_at: null };
      steps.set(record.step, {
        id,
        path,
        status: 'running',
        target: viewTarget(record.target),
        ...viewAgent(record),
        ...(record.event && { event: record.event }),
        attempts: 1,
        reused: false,
        usage: null,
        input,
        output: null,
        error: null,
        ...times,
      });
    }
    const step = steps.get(record.step);
    if (!step) continue;
    if (record.type === 'step_edited') step.input = record.input;
    else if (record.type === 'step_judged') step.policy = { verdict: record.verdict, rules: [...record.rules] };
    else if (record.type === 'step_undone') step.undone = true;
    else if (record.type === 'step_warned') {
      step.warning = record.message;
      if (record.isAboutResult) lasting.add(step);
    } else if (record.type === 'step_retrying') step.attempts = record.attempt;
    else if (record.type === 'step_probed')
      step.probes = [...(step.probes ?? []), { verdict: record.verdict, message: record.message }];
    else if (record.type === 'item_opened' || record.type === 'event_awaited') step.status = 'waiting';
    else if (record.type === 'item_closed') step.status = 'running';
    else if (record.type === 'step_ended') {
      const { status, output, error, usage = null, reused = false } = record;
      if (record.reconciled) step.reconciled = true;
      if (step.target && !lasting.has(step)) delete step.warning;
      Object.assign(step, { status, output, error, usage, reused, ended_at: new Date(record.at).toISOString() });
    }
  }
  // A run that was failed from outside the engine has no records that end its open steps.
  const stopped =
    hasEnded(run.status) && ({ status: 'cancelled', ended_at: run.endedAt?.toISOString() ?? null } as const);
  return [...steps.values()].map((step) => (stopped && step.ended_at === null ? { ...step, ...stopped } : step));
}
