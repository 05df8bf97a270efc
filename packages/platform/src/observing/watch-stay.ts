import { hasEnded, type RunRecord, type RunStatus } from '@belay/engine';
import type { ClaimedRun, StayWatch } from '@belay/runtime';
import type { Instruments } from './instruments.ts';

type StepRecord = Exclude<RunRecord, { type: 'run_status' }>;

/** Tells of a run's committed history by ids and codes. Values and error messages are its owner's, and stay in the run. */
export function watchStay(instruments: Instruments, run: ClaimedRun, workflowId: string): StayWatch {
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
          if (status === 'failed') logger.warn(ids, 'A run failed');
          else if (isVerbose && hasEnded(status)) logger.debug({ ...ids, status }, 'A run ended');
        }
      }
    },
    end: () => span?.end({ 'belay.run.status': status }, status === 'failed' ? 'run_failed' : undefined),
  };
}
