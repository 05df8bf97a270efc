import type { RunLimits } from '@belay/engine';
import type { Launch } from '@belay/workflow-model';
import type { ChildRuns } from '../children/child-runs.ts';
import type { GroupCommit } from '../journal/group-commit.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { PoolPost } from '../pools/pool-post.ts';
import type { Connector } from '../ports/connector.ts';
import type { JournalStore } from '../ports/journal-store.ts';
import type { LiveBus } from '../ports/live-bus.ts';
import type { Logger } from '../ports/logger.ts';
import type { Telemetry } from '../ports/telemetry.ts';
import type { Signals } from '../scheduling/signals.ts';
import type { SecretMask } from '../secrets.ts';

export interface WorkerOptions {
  readonly store: JournalStore;
  readonly plans: PlanCache;
  readonly signals: Signals;
  readonly bus: LiveBus;
  readonly connector: Connector;
  readonly children: ChildRuns;
  readonly poolPost: PoolPost;
  readonly logger: Logger;
  readonly telemetry?: Telemetry;
  readonly secrets: SecretMask;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly limits: RunLimits;
  readonly judge: Launch['judge'];
  readonly callTimeoutMs: number;
  readonly mostRecoveries: number;
  readonly maxRuns: number;
  readonly leaseMs: number;
}

/** What a worker's drivers share. */
export interface WorkerContext extends WorkerOptions {
  readonly telemetry: Telemetry;
  readonly commits: GroupCommit;
  /** Fires when the process stops waiting for the database to come back. */
  readonly givenUp: AbortSignal;
  /** Whether other runs are waiting for a place on this worker. */
  isContended(): boolean;
}
