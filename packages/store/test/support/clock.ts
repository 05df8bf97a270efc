import { onTestFinished, vi } from 'vitest';

/** Moves the clock that leases and fair shares are measured by. */
export function skipAhead(ms: number) {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}
