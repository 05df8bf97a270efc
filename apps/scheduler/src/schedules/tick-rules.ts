import type { DueSchedule, ScheduleMove } from '@belay/store';
import { type CronTrigger, Ticks } from '@belay/workflow-model';

/** With `catch_up: none`, a tick that is this late has been missed. */
const LATE_MS = 60_000;
/** With `catch_up: all`, only this many of the latest missed ticks are fired. */
const MOST_MADE_UP = 100;
const WAIT_MS = 500;

export interface Verdict extends Omit<ScheduleMove, 'run'> {
  /** The tick to start a run for. */
  readonly fire?: Date;
  /** Why ticks are passed over with no run at all. */
  readonly passed?: 'overlap' | 'missed';
}

type ScheduleTimes = Pick<DueSchedule, 'nextFireAt' | 'now' | 'lastStartedAt' | 'lastEndedAt'>;

/** Decides, from `overlap` and `catch_up`, whether a schedule that is due fires, waits or skips its tick. */
export function judgeTicks(
  trigger: CronTrigger,
  { nextFireAt, now, lastStartedAt, lastEndedAt }: ScheduleTimes,
): Verdict {
  const { overlap, catchUp } = trigger;
  const ticks = new Ticks(trigger);
  const movePast = (moment: Date) => {
    const next = ticks.after(moment);
    return { nextFireAt: next, dueAt: next };
  };
  if (overlap !== 'allow' && lastStartedAt && !lastEndedAt) {
    // With `catch_up: all`, a tick from before the last run began is part of a backlog. It waits even under `overlap:
    // skip`, which would otherwise drop the whole backlog after its first run.
    if (overlap === 'wait' || (catchUp === 'all' && nextFireAt <= lastStartedAt))
      return { nextFireAt, dueAt: new Date(now.getTime() + WAIT_MS) };
    return { ...movePast(now), passed: 'overlap' };
  }
  const tick = ticks.latest(catchUp === 'all' ? MOST_MADE_UP : 1, nextFireAt, now).at(-1) ?? nextFireAt;
  const freeSince = Math.max(tick.getTime(), (overlap === 'wait' && lastEndedAt?.getTime()) || 0);
  if (catchUp === 'none' && now.getTime() - freeSince > LATE_MS) return { ...movePast(now), passed: 'missed' };
  return { ...movePast(tick), fire: tick };
}
