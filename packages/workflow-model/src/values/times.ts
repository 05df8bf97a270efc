/** A date or a time in ISO 8601, in a form that can be put in order. */
export interface Time {
  /** Whole seconds since 1970. With no zone, counted as if it were UTC. */
  readonly seconds: number;
  /** The digits after the decimal point, which may be more than a `Date` holds. */
  readonly fraction: string;
  readonly form: 'date' | 'zoned' | 'local';
}

const EXTENDED = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;
/** ISO 8601 without separators. The time is required, because a date alone in this form looks like a number. */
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

/**
 * Whether the times can be compared. A time with no zone is not a definite instant, so it cannot be compared with one
 * that has a zone.
 */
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

/** Without a zone, the same text would mean another moment on another worker. */
const ISO_MOMENT = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d))?$/;

/** Milliseconds since 1970 from an ISO 8601 date, or a time with its zone. Undefined for anything else. */
export function parseMoment(value: unknown): number | undefined {
  if (typeof value !== 'string' || !ISO_MOMENT.test(value)) return undefined;
  // `Date.parse` reads 31 February as a day in March, so check that the day exists.
  if (new Date(value.slice(0, 10)).getUTCDate() !== Number(value.slice(8, 10))) return undefined;
  const at = Date.parse(value);
  return Number.isNaN(at) ? undefined : at;
}
