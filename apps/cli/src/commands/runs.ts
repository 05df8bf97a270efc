import type { Run, RunStatus, RunSummary } from '@belay/client';
import { hasEnded, RUN_STATUSES } from '@belay/engine';
import { describeEvent, formatCost } from '@belay/workflow-model';
import type { Command } from 'commander';
import { connect } from '../connection/connect.ts';
import { stopSignal } from '../stack/stop-signal.ts';
import { print, printJson } from '../terminal/output.ts';
import { describeQueue, describeSpending, describeUndoing } from '../terminal/summary.ts';
import { printList, shortTime } from '../terminal/table.ts';
import { watchRun } from '../terminal/watch-run.ts';
import { define, defineQuery, type JsonOption } from './definition.ts';
import { labelOption, listOf, wholeNumber } from './option-values.ts';
import { addRetry } from './runs-retry.ts';

export function addRuns(program: Command): void {
  const runs = define(program, 'runs', 'List, show, watch, cancel and retry runs.', 'belay runs list');
  defineQuery(runs, 'list', 'List runs, newest first.', 'belay runs list --status failed,waiting --workflow refund')
    .option('--workflow <id>', "only this workflow's")
    .option('--status <statuses>', `only these, out of ${RUN_STATUSES.join(', ')}`, listOf(RUN_STATUSES))
    .addOption(labelOption('only those with this label; may be repeated'))
    .option('--limit <count>', 'how many', wholeNumber, 20)
    .action(list);
  defineQuery(runs, 'show <id>', 'Show a run with its steps.', 'belay runs show RUN_ID').action(show);
  defineQuery(
    runs,
    'watch <id>',
    'Follow a run to its end. Ctrl-C stops watching, not the run.',
    'belay runs watch RUN_ID',
  ).action(watch);
  defineQuery(runs, 'cancel <id>', 'Cancel a run, and undo what it has done.', 'belay runs cancel RUN_ID')
    .option('--no-compensate', 'leave what the run has done in place; needs the approve scope')
    .action(cancel);
  addRetry(runs);
}

async function list(
  options: JsonOption & { workflow?: string; status?: RunStatus[]; label?: [string, string][]; limit: number },
  command: Command,
): Promise<void> {
  const { workflow, status, limit, json } = options;
  await using connection = await connect(command);
  const runs: RunSummary[] = [];
  for await (const run of connection.client.runs.list({
    workflow_id: workflow,
    status,
    label: options.label?.map((label) => label.join(':')),
    limit: Math.min(limit, 1000),
  })) {
    if (runs.push(run) === limit) break;
  }
  printList(runs, json, 'There are no such runs.', {
    ID: (run) => run.id,
    WORKFLOW: (run) => run.workflow_id,
    REVISION: (run) => run.revision,
    STATUS: (run) => run.status,
    STARTED: (run) => shortTime(run.created_at),
    ...(runs.some(hasCost) && { COST: costOf }),
    ...(runs.some(labelsOf) && { LABELS: labelsOf }),
  });
}

const costOf = ({ usage }: Pick<RunSummary, 'usage'>) => (usage?.cost === undefined ? null : formatCost(usage.cost));
const hasCost = (part: Pick<RunSummary, 'usage'>) => costOf(part) !== null;

function labelsOf({ labels }: RunSummary): string {
  return Object.entries(labels)
    .map((label) => label.join(':'))
    .join(' ');
}

async function show(id: string, { json }: JsonOption, command: Command): Promise<void> {
  await using connection = await connect(command);
  const run = await connection.client.runs.get(id);
  if (json) printJson(run);
  else describe(run);
}

function describe(run: Run): void {
  print(
    `Run ${run.id} of ${run.workflow_id}${run.revision === null ? '' : `, revision ${run.revision}`}${run.job === null ? '' : `, job ${run.job}`}: ${run.status}`,
  );
  print(
    `${run.status === 'queued' ? 'Launched' : 'Started'} ${shortTime(run.created_at)} by ${run.started_by}${run.ended_at ? `, ended ${shortTime(run.ended_at)}` : ''}`,
  );
  if (labelsOf(run)) print(`Labels: ${labelsOf(run)}`);
  if (run.queued_for) print(`Queued: ${describeQueue(run.queued_for)}`);
  for (const { path, status, event } of run.steps)
    if (event && status === 'waiting') print(`Waiting: ${path} waits for ${describeEvent(event)}`);
  if (run.undoing) print(`Compensation: under way${run.undo_reason ? `. ${run.undo_reason}` : ''}`);
  if (run.undo_of) print(`Undoes: the run ${run.undo_of}`);
  if (run.compensation) print(`Compensation: ${run.compensation.status}`);
  if (run.warning) print(`Warning: ${run.warning}`);
  if (run.usage) print(`Tokens: ${run.usage.input_tokens} in, ${run.usage.output_tokens} out`);
  for (const line of describeSpending(run)) print(line);
  print(`Input: ${JSON.stringify(run.input)}\n`);
  printList(run.steps, false, 'No step has started.', {
    STEP: (step) => (step.target?.dangerous ? `${step.path} (dangerous)` : step.path),
    STATUS: (step) =>
      [step.status, step.reconciled && '(reconciled)', step.undone && '(undone)'].filter(Boolean).join(' '),
    ATTEMPTS: (step) => step.attempts,
    ...(run.steps.some(hasCost) && { COST: costOf }),
    RESULT: (step) =>
      step.error?.message ?? step.warning ?? (step.status === 'completed' ? JSON.stringify(step.output) : null),
  });
  for (const { path, policy } of run.steps)
    if (policy) print(`${path}: ${policy.verdict} (policy ${policy.rules.join(', ')})`);
  for (const { path, probes = [] } of run.steps) for (const { message } of probes) print(`${path}: ${message}`);
  if (run.error)
    print(`\nError${run.error.step === null ? '' : ` at ${run.error.step}`}: ${run.error.message} (${run.error.code})`);
  if (run.status === 'completed') print(`\nOutput: ${JSON.stringify(run.output, null, 2)}`);
}

async function watch(id: string, { json }: JsonOption, command: Command): Promise<void> {
  const signal = stopSignal();
  await using connection = await connect(command, { makesCalls: true });
  const run = await connection.client.runs.get(id);
  connection.keepMoving(run);
  process.exitCode = await watchRun(connection, run.id, { json, signal });
}

async function cancel(
  id: string,
  { json, compensate }: JsonOption & { compensate: boolean },
  command: Command,
): Promise<void> {
  await using connection = await connect(command);
  const { runs } = connection.client;
  const accepted = await runs.cancel(id, { compensate });
  connection.keepMoving(accepted);
  // The cancellation stands even if this key may not read the run, or nobody waits for its end.
  const run = await runs.get(id, { wait: 30, signal: stopSignal() }).catch(() => accepted);
  if (json) printJson(run);
  else if (run.status === 'waiting')
    print(`Undoing the run ${run.id} needs an answer. See: belay runs watch ${run.id}`);
  else if (!hasEnded(run.status)) print(`Run ${run.id} is being cancelled.`);
  else print(`Run ${run.id} is ${run.status}.${'compensation' in run ? describeUndoing(run) : ''}`);
}
