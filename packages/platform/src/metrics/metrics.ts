import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { VERSION } from '../this-package.ts';

const QUICK = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];
const SLOW = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600];
const ENDS = ['completed', 'failed', 'cancelled'];

export type Metrics = ReturnType<typeof createMetrics>;

/** What this process has done. Each label's values come from a fixed list or from the settings, never from a caller. */
export function createMetrics() {
  const registry = new Registry();
  const about = <Label extends string>(name: string, help: string, labelNames: readonly Label[]) => ({
    name: `belay_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = <Label extends string>(name: string, help: string, ...labels: Label[]) =>
    new Counter(about(name, help, labels));
  const gauge = <Label extends string>(name: string, help: string, ...labels: Label[]) =>
    new Gauge(about(name, help, labels));
  const histogram = <Label extends string>(name: string, help: string, buckets: number[], ...labels: Label[]) =>
    new Histogram({ ...about(name, help, labels), buckets });

  const metrics = {
    registry,
    counter,
    gauge,
    runsEnded: counter('runs_ended_total', 'Runs that ended on this worker.', 'status'),
    stepsEnded: counter('steps_ended_total', 'Steps that ended on this worker.', 'status'),
    stepRetries: counter('step_retries_total', 'Steps that were set to try again.'),
    probeVerdicts: counter('reconcile_verdicts_total', 'What probes showed of calls with unknown outcomes.', 'verdict'),
    compensations: counter('compensations_total', 'Runs whose undoing ended on this worker.', 'status'),
    stepDuration: histogram(
      'step_duration_seconds',
      "A step's call, from sending to its outcome.",
      SLOW,
      'kind',
      'target',
    ),
    calls: counter('calls_total', 'Calls that this worker made, by outcome.', 'kind', 'target', 'outcome'),
    tokens: counter('model_tokens_total', 'Tokens that model calls used.', 'direction'),
    tokensByModel: counter('tokens_by_model_total', 'Tokens that providers reported, by model.', 'model', 'direction'),
    cost: counter('model_cost_total', 'What requests to models cost, at the prices of models.info.', 'model'),
    commitDuration: histogram('commit_duration_seconds', "One write of runs' journals to Postgres.", QUICK),
    recoveries: counter('recoveries_total', 'Runs that this scheduler took from a worker whose lease had expired.'),
    requests: counter('http_requests_total', 'HTTP requests that have ended.', 'method', 'route', 'status'),
    requestDuration: histogram(
      'http_request_duration_seconds',
      'HTTP requests, waits and streams included.',
      SLOW,
      'route',
    ),
  };
  // Start these series at 0. Prometheus sees no increase in a series that first appears at 1, so an alert would miss
  // the first failure.
  for (const status of ENDS) for (const ended of [metrics.runsEnded, metrics.stepsEnded]) ended.inc({ status }, 0);
  gauge('build_info', 'Always 1, with the version as a label.', 'version').set({ version: VERSION }, 1);
  return metrics;
}
