import type { CallLimits } from '@belay/runtime';
import { parseDuration } from '@belay/workflow-model';

/** Bytes from a number, or from text such as `8 MiB` or `500kB`. A lone `K`, `M` or `G` counts in 1,024s. */
export function parseSize(written: number | string): number | undefined {
  const match = /^(\d+(?:\.\d+)?) *(?:([kmg])(ib|i|b)?|b|bytes?)?$/.exec(String(written).trim().toLowerCase());
  if (match === null) return undefined;
  const [, amount, prefix, suffix] = match;
  const scale = prefix === undefined ? 1 : (suffix === 'b' ? 1000 : 1024) ** ('kmg'.indexOf(prefix) + 1);
  const bytes = Math.round(Number(amount) * scale);
  return Number.isSafeInteger(bytes) && bytes > 0 ? bytes : undefined;
}

/** The longest window of a rate limit, since the records of calls are kept for only this long. */
const LONGEST_WINDOW_MS = 86_400_000;

/** `100/minute`, `5/10s` or `20 per hour`. */
export function parseRate(written: string): CallLimits['rate'] {
  const [, calls = '0', stretch = ''] = /^\s*(\d{1,9}) ?(?:\/|per\b) ?(.{1,40})$/i.exec(written) ?? [];
  const perMs = parseDuration(/^\s*\d/.test(stretch) ? stretch : `1 ${stretch}`) ?? 0;
  return Number(calls) > 0 && perMs > 0 && perMs <= LONGEST_WINDOW_MS ? { calls: Number(calls), perMs } : undefined;
}
