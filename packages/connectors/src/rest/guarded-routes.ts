// A service picks its handler by the path that it receives. So `POST /orders/{id}` with the id "purge" is the request
// `POST /orders/purge`, and would get past the gate or the limit of the method that makes that one.
import { posix } from 'node:path';
import { unescape as decode } from 'node:querystring';
import type { ToolSettings } from '@belay/runtime';
import type { Operation } from './operation.ts';

export function hasLimit(settings: ToolSettings | undefined): boolean {
  return settings?.maxConcurrent !== undefined || settings?.rate !== undefined;
}

/** Whether a declared method's route lies within another's, as `/orders/draft` does within `/orders/{id}`. */
export function isWithin({ route }: Operation, other: Operation): boolean {
  return fits(segmentsOf(route.path).map(decode), other.route.path);
}

/**
 * Whether a service may take `path` for the method's. `base` is the path of the service's url. Many services ignore
 * case and a last slash, and some decode `%2F` before they choose a handler.
 */
export function mayReach(path: string, base: string, { route }: Operation): boolean {
  const readings = [segmentsOf(path).map(decode), segmentsOf(posix.normalize(decode(path)))];
  return readings.some((segments) => fits(segments, base + route.path));
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '');
}

function fits(segments: readonly string[], template: string): boolean {
  const patterns = segmentsOf(template);
  return patterns.length === segments.length && patterns.every((pattern, at) => fitsSegment(segments[at], pattern));
}

/** No regular expression is made of the pattern, since a long argument could make that very slow. */
function fitsSegment(segment: string | undefined, pattern: string): boolean {
  const text = segment?.toLowerCase() ?? '';
  const [first = '', ...rest] = pattern.split(/\{[^{}]+\}/).map((part) => decode(part).toLowerCase());
  const last = rest.pop();
  if (last === undefined) return text === first;
  let end = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, end + 1);
    if (found < 0) return false;
    end = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && end < text.length - last.length;
}
