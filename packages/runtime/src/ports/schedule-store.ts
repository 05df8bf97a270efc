import type { NewRun } from './run-store.ts';

export interface NewSchedule {
  /** Follows from the trigger, so one that a new revision keeps goes on where it was. */
  readonly key: string;
  /** Its oldest tick that has been neither fired nor passed over. */
  readonly nextFireAt: Date;
}

export interface DueSchedule extends NewSchedule {
  readonly namespace: string;
  readonly workflowId: string;
  readonly revision: number;
  readonly planHash: string;
  /** By the database's clock. */
  readonly now: Date;
  /** Of the last run that it started. Both are null if there is none. */
  readonly lastStartedAt: Date | null;
  readonly lastEndedAt: Date | null;
}

export interface ScheduleMove {
  readonly nextFireAt: Date;
  /** When to look at it again. */
  readonly dueAt: Date;
  readonly run?: NewRun | undefined;
}

export interface ScheduleStore {
  /** Of all namespaces, the longest due first. Several schedulers may be given the same ones. */
  due(limit: number): Promise<DueSchedule[]>;
  /** Moves it on and creates the run, together. False if it has moved, been revised or been stopped since it was read. */
  move(schedule: DueSchedule, move: ScheduleMove): Promise<boolean>;
}
