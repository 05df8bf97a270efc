import type { IncomingHttpHeaders } from 'node:http';

/** `Retry-After` is seconds or a date. Some servers add `Retry-After-Ms`, which is more exact. */
export function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const exact = Number.parseFloat(String(headers['retry-after-ms']));
  const written = headers['retry-after'] ?? '';
  const stated = /^\d+(?:\.\d+)?$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now();
  const ms = [exact, stated].find((value) => Number.isFinite(value) && value >= 0);
  return ms === undefined ? undefined : Math.ceil(ms);
}
