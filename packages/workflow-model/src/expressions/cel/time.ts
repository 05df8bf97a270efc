import { parseDuration } from '../../values/duration.ts';
import { readTime } from '../../values/times.ts';
import { abs, decimalText, divide } from './arithmetic.ts';
import { Fault, type Meter } from './meter.ts';

export const MILLISECOND = 1_000_000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

const [EARLIEST, LATEST] = [-62_135_596_800n * SECOND, 253_402_300_800n * SECOND];
const LONGEST_TEXT = 100;

/** Nanoseconds since 1970. */
export class Timestamp {
  readonly nanos: bigint;

  constructor(nanos: bigint) {
    if (nanos < EARLIEST || nanos >= LATEST) {
      throw new Fault('a time is outside the years 1 to 9999. A number given to timestamp() counts seconds');
    }
    this.nanos = nanos;
  }

  get milliseconds(): number {
    return Number(divide('floor', this.nanos, MILLISECOND));
  }

  /** In UTC, with three digits after the seconds, or more if it has them. */
  toString(): string {
    const finer = this.nanos - BigInt(this.milliseconds) * MILLISECOND;
    return `${new Date(this.milliseconds).toISOString().slice(0, -1)}${decimalText(finer, 6).slice(2)}Z`;
  }
}

export class Duration {
  readonly nanos: bigint;

  constructor(nanos: bigint) {
    if (abs(nanos) > LATEST - EARLIEST) throw new Fault('a duration is longer than 10,000 years');
    this.nanos = nanos;
  }

  /** In hours at most, since a calendar day is not always 24 of them. */
  toString(): string {
    const size = abs(this.nanos);
    const parts = [`${size / HOUR}H`, `${(size % HOUR) / MINUTE}M`, `${decimalText(size % MINUTE, 9)}S`];
    return `${this.nanos < 0n ? '-' : ''}PT${parts.filter((part) => !/^0[HMS]/.test(part)).join('') || '0S'}`;
  }
}

/** A date alone is the start of that day in UTC. Undefined for text that is not ISO 8601, or a time with no zone. */
export function readTimestamp(text: string): Timestamp | undefined {
  const time = text.length <= LONGEST_TEXT ? readTime(text) : undefined;
  if (!time || time.form === 'local') return undefined;
  return new Timestamp(BigInt(time.seconds) * SECOND + BigInt(time.fraction.slice(0, 9).padEnd(9, '0')));
}

const UNITS = new Map(
  Object.entries({ ns: 1n, us: 1000n, µs: 1000n, ms: MILLISECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7n * DAY }),
);
const TERM = /(\d+)(?:\.(\d+))?(ns|us|µs|ms|s|m|h|d|w)/gy;
/** Years and months are left out, because they have no fixed length. */
const ISO_DURATION = /^P(?=.)(?:[\d.]+W)?(?:[\d.]+D)?(?:T(?=.)(?:[\d.]+H)?(?:[\d.]+M)?(?:[\d.]+S)?)?$/;

export function readIsoDuration(text: string): Duration | undefined {
  return /^-?P/.test(text) ? readDuration(text) : undefined;
}

/** Reads CEL's `1h30m`, ISO 8601's `PT1H30M` and Belay's `30 days`. */
export function readDuration(text: string): Duration | undefined {
  if (text.length > LONGEST_TEXT) return undefined;
  const unsigned = text.replace(/^[-+]/, '');
  const sign = text.startsWith('-') ? -1n : 1n;
  const plain = ISO_DURATION.test(unsigned) ? unsigned.replace(/[PT]/g, '').toLowerCase() : unsigned;
  const terms = [...plain.matchAll(TERM)];
  if (terms.length === 0 || terms.map(([term]) => term).join('') !== plain) {
    const ms = parseDuration(unsigned);
    return ms === undefined ? undefined : new Duration(sign * BigInt(ms) * MILLISECOND);
  }
  const lengths = terms.map(
    ([, whole = '', part = '', unit = '']) =>
      (BigInt(whole + part) * (UNITS.get(unit) ?? 0n)) / 10n ** BigInt(part.length),
  );
  return new Duration(sign * lengths.reduce((sum, length) => sum + length));
}

const zoneFormats = new Map<string, Intl.DateTimeFormat>();

/** A date whose UTC fields are what the clocks of a zone show. The zone is a name or an offset such as `+02:00`. */
export function wallClock({ milliseconds }: Timestamp, zone: string, meter: Meter): Date {
  meter.spend(10);
  if (zone === 'UTC') return new Date(milliseconds);
  const offset = /^[-+]([01]\d|2[0-3]):[0-5]\d$/.test(zone) ? zone : offsetOf(zone, milliseconds, meter);
  const [hours = 0, minutes = 0, seconds = 0] = offset.slice(1).split(':').map(Number);
  return new Date(milliseconds + (offset.startsWith('-') ? -1000 : 1000) * (hours * 3600 + minutes * 60 + seconds));
}

function offsetOf(zone: string, milliseconds: number, meter: Meter): string {
  meter.spend(500);
  let format = zoneFormats.get(zone);
  try {
    format ??= new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
  } catch {
    throw new Fault('a time zone must be a name such as "Europe/Paris", or an offset such as "+02:00"');
  }
  if (zoneFormats.size >= 100) zoneFormats.clear();
  zoneFormats.set(zone, format);
  return format.format(milliseconds).split('GMT')[1] ?? '';
}
