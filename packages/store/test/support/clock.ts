import { onTestFinished, vi } from 'vitest';

/** Moves the clock that leases and fair shares are measured by. */
export function skipAhead(ms: number) {
  const clock = vi.spyOn(performance, 'now');
  const now = clock.getMockImplementation() ?? (() => Performance.prototype.now.call(performance));
  clock.mockImplementation(() => now() + ms);
  onTestFinished(() => clock.mockRestore());
}
