import { inputOfTick, messageOf } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';
import { TRIGGER_NAMES } from '../access/principal.ts';
import { isOutage } from '../outage.ts';
import type { PlanCache } from '../plans/plan-cache.ts';
import type { Logger } from '../ports/logger.ts';
import type { NewRun } from '../ports/run-store.ts';
import type { DueSchedule, ScheduleStore } from '../ports/schedule-store.ts';
import { type Repetition, repeat } from '../repeat.ts';
import type { Signals } from '../scheduling/signals.ts';
import { cronTriggersOf } from './schedules.ts';
import { judgeTicks } from './tick-rules.ts';

const LOOK_MS = 500;
const BATCH = 100;
const AFTER_FAULT_MS = 60_000;

const TICKS = 'b1f4c1de-6f0a-4c55-9d0e-3f2a7c9e5b14';

const PASSED = {
  overlap: "A schedule's tick is skipped, since its last run has not ended",
  missed: "A schedule's missed ticks are passed over",
};

export interface FiringOptions {
  readonly store: ScheduleStore;
  readonly plans: PlanCache;
  readonly signals: Signals;
  readonly logger: Logger;
}

/**
 * Starts the runs of cron triggers. Any number of schedulers may judge one tick, and the schedule's row lets one move.
 * Tools are not checked first: nobody would hear a refusal, whereas a run that fails is seen and noticed.
 */
export function fireSchedules(options: FiringOptions): Repetition {
  const { store, logger } = options;
  return repeat('Firing schedules', LOOK_MS, logger, async (stopping) => {
    const due = await store.due(BATCH);
    for (const schedule of due) {
      if (stopping.aborted) break;
      await fire(options, schedule).catch((error: unknown) => {
        if (isOutage(error)) throw error;
        // It must not stay at the head of the line, before the sound ones.
        const { namespace, workflowId, nextFireAt, now } = schedule;
        logger.error({ namespace, workflow_id: workflowId, reason: messageOf(error) }, 'A schedule cannot fire');
        return store.move(schedule, { nextFireAt, dueAt: new Date(now.getTime() + AFTER_FAULT_MS) });
      });
    }
    return due.length > 0;
  });
}

async function fire({ store, plans, signals, logger }: FiringOptions, schedule: DueSchedule): Promise<void> {
  const { namespace, workflowId, revision } = schedule;
  const { plan, planHash } = await plans.forNewRun(namespace, schedule.planHash);
  const trigger = cronTriggersOf(plan).get(schedule.key);
  if (!trigger) throw new Error(`Revision ${revision} has no such trigger.`);
  const { fire: tick, passed, ...move } = judgeTicks(trigger, schedule);

  const runFor = (moment: Date): NewRun => {
    const checked = inputOfTick(plan, trigger, moment);
    if (!checked.ok) throw new Error(checked.problems.join(' '));
    const given = { job: trigger.job, input: JSON.stringify(checked.input), startedBy: TRIGGER_NAMES.cron };
    // A restored database fires a tick again. Under the same run id, its calls keep their idempotency keys.
    const runId = nameBasedUuid(JSON.stringify([namespace, workflowId, schedule.key, moment]), TICKS);
    return { runId, namespace, workflowId, revision, planHash, ...given };
  };
  const run = tick && runFor(tick);
  if (!(await store.move(schedule, { ...move, run }))) return;
  if (run) signals.wakeNew(run);
  if (passed)
    logger.info({ namespace, workflow_id: workflowId, tick: schedule.nextFireAt.toISOString() }, PASSED[passed]);
}
