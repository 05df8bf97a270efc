import { Intake } from '@belay/connectors';
import { type Policies, policiesOf, type RunLimits } from '@belay/engine';
import {
  type CallingRun,
  Connector,
  JournalStore,
  LiveBus,
  Logger,
  PlanCache,
  RunStore,
  SecretMask,
  Signals,
  Telemetry,
} from '@belay/runtime';
import { Settings, secretsOfPlan } from '@belay/settings';
import { Injectable } from '@nestjs/common';
import { CallTurns } from './calls/call-turns.ts';
import { ChildRuns } from './children/child-runs.ts';
import { RunMemoryBudget } from './driver/run-memory.ts';
import { LEAST_REPLAY_BYTES } from './journal/commit-builder.ts';
import { GroupCommit } from './journal/group-commit.ts';
import { PoolPost } from './pools/pool-post.ts';

/** A run that calls are sent for, with what each of its calls needs. */
export interface Sender extends CallingRun {
  /** Masks the configured secrets, and those that the run's own workflow reads. */
  readonly secrets: SecretMask;
  /** The trace context of the run on the worker that decided on the call. */
  readonly traceparent: string | undefined;
}

export function secretsOfWorker({ secrets, secretLists, adminKey }: Settings): SecretMask {
  // A mask that reaches a later call is recognised by the name in it, so a generated admin key needs a name too.
  const admin = { name: 'BELAY_ADMIN_KEY', value: adminKey ?? '' };
  return new SecretMask([...secrets, admin], (plan, env) => secretsOfPlan(plan, env, secretLists));
}

/** What the run drivers and the pool worker of one process share. */
@Injectable()
export class WorkerContext {
  readonly #givingUp = new AbortController();
  /** Fires when the process has stopped its work, and no longer waits for the database to come back. */
  readonly givenUp: AbortSignal = this.#givingUp.signal;
  readonly env: Readonly<Record<string, string | undefined>> = { ...process.env };
  readonly secrets: SecretMask;
  readonly commits: GroupCommit;
  readonly turns: CallTurns;
  readonly memory: RunMemoryBudget;
  readonly runLimits: RunLimits;
  readonly policies: Policies | undefined;
  /** When a snapshot is due. The crash simulation lowers it, so that its small runs get snapshots too. */
  readonly leastReplayBytes = LEAST_REPLAY_BYTES;

  constructor(
    readonly settings: Settings,
    readonly journal: JournalStore,
    readonly runs: RunStore,
    readonly plans: PlanCache,
    readonly signals: Signals,
    readonly bus: LiveBus,
    readonly connector: Connector,
    readonly children: ChildRuns,
    readonly poolPost: PoolPost,
    readonly logger: Logger,
    readonly telemetry: Telemetry,
    readonly intake: Intake,
  ) {
    const { limits, worker } = settings;
    this.secrets = secretsOfWorker(settings);
    this.commits = new GroupCommit(journal, bus, this.givenUp);
    this.policies = policiesOf(settings);
    this.turns = new CallTurns(settings);
    this.memory = new RunMemoryBudget(worker.memoryBytes, intake);
    this.runLimits = {
      activations: limits.activations,
      valueBytes: limits.resultBytes,
      runBytes: limits.runBytes,
      cancelGraceMs: worker.cancelGraceMs,
    };
  }

  sender(run: CallingRun, traceparent: string | undefined): Sender {
    return { ...run, secrets: this.secrets.forPlan(run.plan, this.env), traceparent };
  }

  giveUp(): void {
    this.#givingUp.abort();
  }
}
