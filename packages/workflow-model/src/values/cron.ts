import { Cron } from 'croner';

/** As in Vixie cron: `5/15` counts from 5, and a time with no `*` in it comes once on a day when the clocks change. */
const DIALECT = { mode: '5-or-6-parts', sloppyRanges: true, fixedTimeRule: 'no-wildcard' } as const;

/** The moments that a cron expression names in one time zone. Each is a whole second. */
export class Ticks {
  readonly #cron: Cron;

  constructor({ cron, timezone }: { readonly cron: string; readonly timezone: string }) {
    this.#cron = new Cron(cron, { ...DIALECT, timezone });
  }

  after(moment: Date): Date {
    const tick = this.#cron.nextRun(moment);
    if (!tick) throw new Error(`The schedule has no tick after ${moment.toISOString()}.`);
    return tick;
  }

  /**
   * At most `count` of the latest ticks between `first` and `last` inclusive, newest first. `first` must itself be a
   * tick.
   */
  latest(count: number, first: Date, last: Date): Date[] {
    if (this.after(first) > last) return [first];
    const ticks: Date[] = [];
    let before = new Date((Math.floor(last.getTime() / 1000) + 1) * 1000);
    while (ticks.length < count) {
      const [tick] = this.#cron.previousRuns(1, before);
      if (!tick || tick <= first) return [...ticks, first];
      ticks.push(tick);
      before = tick;
    }
    return ticks;
  }
}

const FIELDS = {
  second: 'second (0-59)',
  minute: 'minute (0-59)',
  hour: 'hour (0-23)',
  day: 'day of the month (1-31 or L)',
  month: 'month (1-12 or JAN-DEC)',
  dayOfWeek: 'day of the week (0-7 or SUN-SAT)',
  year: 'year',
};
const NICKNAME = /^@(hourly|daily|midnight|weekly|monthly|yearly|annually)$/i;

/** Completes a sentence about the expression, if something is wrong with it. */
export function cronFault(cron: string): string | undefined {
  const { length } = cron.split(/\s+/);
  if (length !== 5 && length !== 6 && !NICKNAME.test(cron))
    return `has ${length === 1 ? 'one field' : `${length} fields`}, and needs five or six`;
  // The library would read it as a date.
  if (cron.includes(':')) return 'has a colon, but the minute and the hour are fields of their own';
  const verdict = Cron.validate(cron, DIALECT);
  if (!verdict.valid) return `has a bad ${verdict.field ? FIELDS[verdict.field] : 'field'}: ${verdict.value ?? cron}`;
  const comes = new Cron(cron, { ...DIALECT, timezone: 'UTC' }).nextRun(new Date(0)) !== null;
  return comes ? undefined : 'names a day that never comes';
}

export function isTimeZone(name: string): boolean {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone !== '';
  } catch {
    return false;
  }
}
