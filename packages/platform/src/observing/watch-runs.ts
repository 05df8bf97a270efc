import { hasEnded, type RunRecord, type RunStatus, type SendCall } from '@belay/engine';
import type { CallingRun, CallWatch, ClaimedRun, JournalStore, LeaseWatch, Logger } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { CallTarget } from '@belay/workflow-model';
import type { Metrics } from '../metrics/metrics.ts';
import type { Tracer } from '../tracing/open-tracer.ts';

/** A process's logger, metrics and tracer. */
export interface Instruments {
  readonly settings: Settings;
  readonly logger: Logger;
  /** Debug logging is on. It is checked first, so that the per-step lines cost nothing otherwise. */
  readonly isVerbose: boolean;
  /** Null in a process that does not listen, since nobody could read them. */
  readonly metrics: Metrics | null;
  readonly tracer: Tracer | null;
}

type StepRecord = Exclude<RunRecord, { type: 'run_status' }>;

/**
 * Logs, counts and traces a run's committed history while this worker holds its lease. Only ids and error codes are
 * reported. Values and error messages are the user's data, and stay in the run.
 */
export function watchLease(instruments: Instruments, run: ClaimedRun, workflowId: string): LeaseWatch {
  const { logger, metrics, tracer, isVerbose } = instruments;
  const { runId, namespace } = run;
  const span = tracer?.start({
    name: `run ${workflowId}`,
    kind: 'CONSUMER',
    parent: run.traceparent,
    runId,
    attributes: {
      'belay.run.id': runId,
      'belay.namespace': namespace,
      'belay.workflow.id': workflowId,
      'belay.run.recoveries': run.recoveries,
    },
  });
  const ids = { run_id: runId, namespace, workflow_id: workflowId, trace_id: span?.traceId };
  let status: RunStatus | undefined;

  function tell(
    level: 'debug' | 'info' | 'warn',
    message: string,
    { id, path }: StepRecord,
    details: Record<string, string | number | undefined>,
  ) {
    logger[level]({ ...ids, step_id: id, path, ...details }, message);
    if (level !== 'debug') span?.event(message, { 'belay.step.id': id, 'belay.step.path': path, ...details });
  }

  function step(record: StepRecord): void {
    if (record.type === 'step_ended') {
      metrics?.stepsEnded.inc({ status: record.status });
      if (record.status === 'failed') tell('warn', 'A step failed', record, { code: record.error?.code });
      else if (isVerbose) tell('debug', 'A step ended', record, { status: record.status });
    } else if (record.type === 'step_retrying') {
      metrics?.stepRetries.inc();
      tell('info', 'A step will be tried again', record, { attempt: record.attempt, delay_ms: record.delayMs });
    } else if (record.type === 'step_probed') {
      metrics?.probeVerdicts.inc({ verdict: record.verdict });
      tell('info', 'A call with an unknown outcome was probed', record, { verdict: record.verdict });
    } else if (record.type === 'item_opened') {
      tell(record.kind === 'unknown_outcome' ? 'warn' : 'info', 'A work item was opened', record, {
        kind: record.kind,
      });
    } else if (record.type === 'item_closed') {
      tell('info', 'A work item was closed', record, { status: record.status });
    }
  }

  return {
    traceparent: span?.traceparent,
    committed(records) {
      for (const record of records) {
        if (record.type !== 'run_status') step(record);
        else {
          status = record.status;
          if (record.compensation) metrics?.compensations.inc({ status: record.compensation });
          if (status === 'failed') logger.warn(ids, 'A run failed');
          else if (isVerbose && hasEnded(status)) logger.debug({ ...ids, status }, 'A run ended');
        }
      }
    },
    end: () => span?.end({ 'belay.run.status': status }, status === 'failed' ? 'run_failed' : undefined),
  };
}

export function watchCall(
  { settings, logger, metrics, tracer, isVerbose }: Instruments,
  { runId, namespace }: CallingRun,
  target: CallTarget,
  { step, path, attempt }: SendCall,
  parent: string | undefined,
): CallWatch {
  const { kind } = target;
  const sentAt = performance.now();
  const span = tracer?.start({
    name: describe(target),
    kind: kind === 'workflow' ? 'PRODUCER' : 'CLIENT',
    parent,
    runId,
    attributes: {
      'belay.run.id': runId,
      'belay.step.id': step,
      'belay.step.path': path,
      'belay.step.attempt': attempt,
    },
  });
  return {
    traceparent: span?.traceparent,
    end(ending) {
      const ms = performance.now() - sentAt;
      const { kind: outcome, usage } = ending;
      span?.end({ 'belay.call.outcome': outcome }, 'message' in ending ? outcome : undefined);
      if (metrics) {
        const label = labelOf(target, settings);
        metrics.stepDuration.observe({ kind, target: label }, ms / 1000);
        metrics.calls.inc({ kind, target: label, outcome });
        if (usage) {
          metrics.tokens.inc({ direction: 'input' }, countable(usage.input_tokens));
          metrics.tokens.inc({ direction: 'output' }, countable(usage.output_tokens));
        }
      }
      if (!isVerbose) return;
      const ids = { run_id: runId, namespace, trace_id: span?.traceId, step_id: step, path };
      logger.debug({ ...ids, call: describe(target), attempt, outcome, duration_ms: Math.round(ms) }, 'A call ended');
    },
  };
}

function describe(target: CallTarget): string {
  if (target.kind === 'tool') return `tool ${target.server}.${target.tool}`;
  if (target.kind === 'service') return `service ${target.service}.${target.method}`;
  if (target.kind === 'workflow') return `workflow ${target.workflow}`;
  if (target.kind === 'skill') return `skill ${target.skill}`;
  return 'agent' in target ? `${target.kind} ${target.agent}` : target.kind;
}

/** A workflow can name any server, so only names from the settings become labels. */
function labelOf(target: CallTarget, { servers, services, agents }: Settings): string {
  const name =
    'server' in target ? target.server : 'service' in target ? target.service : 'agent' in target ? target.agent : '';
  return name === '' || servers.has(name) || services.has(name) || agents.has(name) ? name : 'other';
}

/** The count comes from the model's provider, and a Prometheus counter throws on one that is negative or not finite. */
function countable(tokens: number): number {
  return Number.isFinite(tokens) && tokens > 0 ? tokens : 0;
}

/**
 * Wraps the journal store to time commits, and to count ended runs and recovered leases. Counting from the database's
 * replies means that each is counted only once it is committed.
 */
export function watchJournal(journal: JournalStore, { logger, metrics }: Instruments): JournalStore {
  const sweep: JournalStore['sweep'] = async (request) => {
    const swept = await journal.sweep(request);
    for (const { runId, namespace, wasLeased } of swept) {
      if (!wasLeased) continue;
      metrics?.recoveries.inc();
      logger.warn({ run_id: runId, namespace }, 'A run was taken from a worker whose lease had expired');
    }
    return swept;
  };
  if (!metrics) return { ...journal, sweep };
  const append: JournalStore['append'] = async (commits) => {
    const askedAt = performance.now();
    const results = await journal.append(commits);
    metrics.commitDuration.observe((performance.now() - askedAt) / 1000);
    for (const [index, result] of results.entries())
      if (result && commits[index]?.release?.kind === 'end') metrics.runsEnded.inc({ status: result.status });
    return results;
  };
  return { ...journal, sweep, append };
}
