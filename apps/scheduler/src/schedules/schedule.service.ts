import {
  AuditLog,
  AuditStore,
  cronTriggersOf,
  isOutage,
  keysOfRun,
  Logger,
  type NewRun,
  PlanCache,
  policiesOf,
  type Repetition,
  refuseDeniedLaunch,
  repeat,
  Signals,
  TRIGGER_NAMES,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type DueSchedule, ScheduleStore } from '@belay/store';
import { BelayError, inputOfTick, messageOf } from '@belay/workflow-model';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { v5 as nameBasedUuid } from 'uuid';
import { judgeTicks } from './tick-rules.ts';

const LOOK_MS = 500;
const BATCH = 100;
const AFTER_FAULT_MS = 60_000;

const TICKS = 'b1f4c1de-6f0a-4c55-9d0e-3f2a7c9e5b14';

const PASSED = {
  overlap: "A schedule's tick is skipped, since its last run has not ended",
  duplicate: "A schedule's tick starts no run, since an earlier run has its idempotency key",
  missed: "A schedule's missed ticks are passed over",
};

/**
 * Starts the runs of cron triggers. Several schedulers may see the same tick, and a guarded update of the schedule's
 * row lets only one fire it. The workflow's tools are not checked first: nobody would see a refusal, whereas a failed
 * run is listed and can send a notice.
 */
@Injectable()
export class ScheduleService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #audit: AuditLog;
  #loop: Repetition | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly store: ScheduleStore,
    private readonly plans: PlanCache,
    private readonly signals: Signals,
    private readonly logger: Logger,
    auditStore: AuditStore,
  ) {
    this.#audit = new AuditLog(auditStore);
  }

  onApplicationBootstrap(): void {
    this.#loop = repeat('Firing schedules', LOOK_MS, this.logger, (stopping) => this.#fireDue(stopping));
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
  }

  async #fireDue(stopping: AbortSignal): Promise<boolean> {
    const due = await this.store.due(BATCH);
    for (const schedule of due) {
      if (stopping.aborted) break;
      await this.#fire(schedule).catch((error: unknown) => {
        if (isOutage(error)) throw error;
        const { namespace, workflowId, nextFireAt, now } = schedule;
        this.logger.error({ namespace, workflow_id: workflowId, reason: messageOf(error) }, 'A schedule cannot fire');
        // Postpone the failing schedule. Otherwise it would be first in every batch, and could crowd out the schedules
        // that work.
        return this.store.move(schedule, { nextFireAt, dueAt: new Date(now.getTime() + AFTER_FAULT_MS) });
      });
    }
    return due.length > 0;
  }

  async #fire(schedule: DueSchedule): Promise<void> {
    const { store, plans, signals, logger } = this;
    const { namespace, workflowId, revision } = schedule;
    const { plan, planHash } = await plans.forNewRun(namespace, schedule.planHash);
    const trigger = cronTriggersOf(plan).get(schedule.key);
    if (!trigger) throw new Error(`Revision ${revision} has no such trigger.`);
    const { fire: tick, passed, ...move } = judgeTicks(trigger, schedule);

    let denial: string | undefined;
    const runFor = async (moment: Date): Promise<NewRun | undefined> => {
      const checked = inputOfTick(plan, trigger, moment);
      if (!checked.ok) throw new Error(checked.problems.join(' '));
      const given = { job: trigger.job, input: JSON.stringify(checked.input), startedBy: TRIGGER_NAMES.cron };
      try {
        await refuseDeniedLaunch(
          { policies: policiesOf(this.settings), audit: this.#audit },
          { namespace, workflowId, revision, ...given },
          checked.input,
          JSON.stringify([schedule.key, moment]),
        );
      } catch (error) {
        if (!(error instanceof BelayError && error.code === 'denied')) throw error;
        // The tick is passed over. If it were kept, it would fire late once the policy had changed.
        denial = error.message;
        return undefined;
      }
      // The id is derived from the tick. If a restored database fires the tick again, the run's calls get the same
      // idempotency keys.
      const runId = nameBasedUuid(JSON.stringify([namespace, workflowId, schedule.key, moment]), TICKS);
      return {
        runId,
        namespace,
        workflowId,
        revision,
        planHash,
        ...given,
        keys: keysOfRun(plan, checked.input, schedule),
      };
    };
    const run = tick && (await runFor(tick));
    const moved = await store.move(schedule, { ...move, run });
    if (!moved) return;
    if (denial) logger.warn({ namespace, workflow_id: workflowId, reason: denial }, 'A policy denied a scheduled run');
    const reason = moved === 'duplicate' ? moved : passed;
    if (run && moved === true) signals.wakeNew(run);
    if (reason)
      logger.info({ namespace, workflow_id: workflowId, tick: schedule.nextFireAt.toISOString() }, PASSED[reason]);
  }
}
