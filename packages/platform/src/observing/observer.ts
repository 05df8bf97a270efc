import { AsyncLocalStorage } from 'node:async_hooks';
import type { Logger, SecretMask, Telemetry } from '@belay/runtime';
import type { Settings } from '@belay/settings';
import { readTracing } from '../tracing/read-tracing.ts';
import { type Instruments, watchCall, watchLease } from './watch-runs.ts';

export interface Observer extends Instruments, Telemetry {
  /** Holds the `traceparent` of the request being served. It is never entered while tracing is off. */
  readonly requestTrace: AsyncLocalStorage<string>;
}

/** Loads prom-client and the OpenTelemetry SDK only if they will be used. The caller closes the tracer. */
export async function openObserver(
  settings: Settings,
  logger: Logger,
  secrets: SecretMask,
  listens: boolean,
): Promise<Observer> {
  const tracing = readTracing(process.env);
  const instruments = {
    settings,
    logger,
    isVerbose: settings.logLevel === 'debug' || settings.logLevel === 'trace',
    metrics: listens ? (await import('../metrics/metrics.ts')).createMetrics() : null,
    tracer: tracing && (await (await import('../tracing/open-tracer.ts')).openTracer(tracing, logger, secrets)),
  };
  const requestTrace = new AsyncLocalStorage<string>();
  return {
    ...instruments,
    requestTrace,
    currentTrace: () => requestTrace.getStore(),
    watchLease: (run, workflowId) => watchLease(instruments, run, workflowId),
    watchCall: (caller, target, command, traceparent) => watchCall(instruments, caller, target, command, traceparent),
  };
}
