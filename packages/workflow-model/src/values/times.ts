/** A date or a time in ISO 8601, in a form that can be put in order. */
export interface Time {
  /** Whole seconds since 1970. With no zone, counted as if it were UTC. */
  readonly seconds: number;
  /** The digits after the decimal point, which may be more than a `Date` holds. */
  readonly fraction: string;
  readonly form: 'date' | 'zoned' | 'local';
}

const EXTENDED = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** Without its time, a date in this form could not be told from a number. */
const BASIC = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(?:(\d\d)(?:[.,](\d+))?)?(Z|[+-]\d\d(?:\d\d)?)?$/i;

/** Undefined for anything but ISO 8601 text. A date alone is the start of that day. */
export function readTime(value: unknown): Time | undefined {
  const parts = typeof value === 'string' ? (EXTENDED.exec(value) ?? BASIC.exec(value)) : null;
  if (!parts) return undefined;
  const [, year, month, day, hour, minute = '0', second = '0', fraction = '', zone] = parts;
  const date = new Date(`${year}-${month}-${day}`);
  // `Date` takes 31 February for a day in March. 24:00 ends a day, and a 60th second is a leap second.
  if (date.getUTCDate() !== Number(day) || Number(hour) > 24 || Number(minute) > 59 || Number(second) > 60)
    return undefined;
  const minutes = Number(hour ?? 0) * 60 + Number(minute) - offsetMinutes(zone ?? 'Z');
  const form = hour === undefined ? 'date' : zone === undefined ? 'local' : 'zoned';
  return { seconds: date.getTime() / 1000 + minutes * 60 + Number(second), fraction, form };
}

/** A time with no zone is no instant, so it has no place among those that have one. */
export function canOrderTimes(times: readonly Time[]): boolean {
  return !(times.some(({ form }) => form === 'local') && times.some(({ form }) => form === 'zoned'));
}

export function compareTimes(a: Time, b: Time): number {
  const [x, y] = [a.fraction.padEnd(b.fraction.length, '0'), b.fraction.padEnd(a.fraction.length, '0')];
  return Math.sign(a.seconds - b.seconds) || Number(x > y) - Number(x < y);
}

function offsetMinutes(zone: string): number {
  const digits = zone.replace(/\D/g, '');
  return (zone.startsWith('-') ? -1 : 1) * (Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2)));
}
