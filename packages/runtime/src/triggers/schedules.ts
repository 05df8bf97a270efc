import { hash } from 'node:crypto';
import { type CronTrigger, type Plan, Ticks } from '@belay/workflow-model';

export interface NewSchedule {
  /** Derived from the trigger, so a schedule keeps its position when a new revision has the same trigger. */
  readonly key: string;
  /** Its oldest tick that has been neither fired nor passed over. */
  readonly nextFireAt: Date;
}

/**
 * The plan's cron triggers, by schedule key. The key depends only on the expression and the time zone, so changing
 * anything else loses no tick.
 */
export function cronTriggersOf({ triggers = [] }: Plan): Map<string, CronTrigger> {
  const byKey = new Map<string, CronTrigger>();
  for (const trigger of triggers) {
    if (trigger.kind !== 'cron') continue;
    let key = hash('sha256', JSON.stringify([trigger.cron, trigger.timezone]));
    while (byKey.has(key)) key = hash('sha256', key);
    byKey.set(key, trigger);
  }
  return byKey;
}

export function schedulesOf(plan: Plan, now: Date): NewSchedule[] {
  return [...cronTriggersOf(plan)].map(([key, trigger]) => ({ key, nextFireAt: new Ticks(trigger).after(now) }));
}
