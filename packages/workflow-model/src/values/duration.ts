const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|millis(econds?)?)$/, 1],
  [/^(s|secs?|seconds?)?$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];

/** A hundred years. Anything longer is a mistake, and would overflow a timestamp sooner or later. */
const LONGEST_MS = 100 * 365 * 86_400_000;

/** Milliseconds from seconds, or from text such as `5 seconds`, `1h` or `1h 30m`. Undefined for anything else. */
export function parseDuration(value: unknown): number | undefined {
  const ms = typeof value === 'number' ? value * 1000 : typeof value === 'string' ? parseText(value) : undefined;
  return ms !== undefined && ms >= 0 && ms <= LONGEST_MS ? Math.round(ms) : undefined;
}

function parseText(text: string): number | undefined {
  const trimmed = text.trim().toLowerCase();
  if (trimmed === '' || trimmed.length > 100) return undefined;
  const terms = [...trimmed.matchAll(/(\d+(?:\.\d+)?|\.\d+)\s*([a-z]*)\s*/gy)];
  if (terms.map(([term]) => term).join('') !== trimmed) return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of terms) {
    const scale = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
    if (scale === undefined || (unit === '' && terms.length > 1)) return undefined;
    total += Number(amount) * scale;
  }
  return total;
}
