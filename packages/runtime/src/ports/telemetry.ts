import type { CallOutcome, RunRecord, SendCall } from '@belay/engine';
import type { CallTarget } from '@belay/workflow-model';
import type { CallingRun } from './connector.ts';
import type { ClaimedRun } from './journal-store.ts';
import type { ModelReplyFacts, ModelRequestFacts } from './model-meter.ts';

export type { CallOutcome, RunRecord, SendCall };

/** Observes runs for logs, metrics and traces. It is called on every step, so it must never block or throw. */
export abstract class Telemetry {
  /** The W3C `traceparent` of the request that is being served, for the runs that it starts. */
  abstract currentTrace(): string | undefined;
  abstract watchLease(run: ClaimedRun, workflowId: string): LeaseWatch;
  abstract watchCall(
    caller: CallingRun,
    target: CallTarget,
    command: SendCall,
    traceparent: string | undefined,
  ): CallWatch;
}

/** Observes a run while one worker holds its lease: from the claim until the run ends, is parked or is lost. */
export interface LeaseWatch {
  readonly traceparent?: string | undefined;
  committed(records: readonly RunRecord[]): void;
  end(): void;
}

export interface CallWatch {
  readonly traceparent?: string | undefined;
  /** Observes one request that the call makes to a model. */
  watchModel?(request: ModelRequestFacts): (reply: ModelReplyFacts) => void;
  end(outcome: CallOutcome): void;
}

type Log = (fields: Readonly<Record<string, unknown>>, message: string) => void;

export abstract class Logger {
  abstract readonly debug: Log;
  abstract readonly info: Log;
  abstract readonly warn: Log;
  abstract readonly error: Log;
  /** For a line that the user's own code printed. It is logged as `info`, at every log level but `silent`. */
  abstract readonly print?: Log;
}
