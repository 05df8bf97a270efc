import { vi } from 'vitest';

/** Polls until `check` gives something truthy. The long wait is for a loaded machine, and no test relies on it. */
export function until<Value>(check: () => Value | Promise<Value>) {
  return vi.waitUntil(check, { interval: 10, timeout: 30_000 });
}
