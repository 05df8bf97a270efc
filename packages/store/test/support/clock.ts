import { onTestFinished, vi } from 'vitest';

/** Moves the clock that leases and fair shares are measured by. */
export function skipAhead(ms: number) {
  const now = vi.isMockFunction(performance.now)
    ? performance.now.getMockImplementation()
    : performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}
