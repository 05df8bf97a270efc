import type { CallLimits } from '@belay/runtime';
import { parseDuration } from '@belay/workflow-model';

/** Calls are remembered for this long. */
const LONGEST_WINDOW_MS = 86_400_000;

/** `100/minute`, `5/10s` or `20 per hour`. */
export function parseRate(written: string): CallLimits['rate'] {
  const [, calls = '0', stretch = ''] = /^\s*(\d{1,9}) ?(?:\/|per\b) ?(.{1,40})$/i.exec(written) ?? [];
  const perMs = parseDuration(/^\s*\d/.test(stretch) ? stretch : `1 ${stretch}`) ?? 0;
  return Number(calls) > 0 && perMs > 0 && perMs <= LONGEST_WINDOW_MS ? { calls: Number(calls), perMs } : undefined;
}
