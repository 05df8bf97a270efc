import type { RunUpdate } from '@belay/client';

export const VISITS_IN_FULL = 100;
const PAUSE_MS = 1000;

type StepUpdate = Extract<RunUpdate, { path: string }>;

/** Thins out the steps that run again and again, so that a long loop does not flood a terminal or a log. */
export class Repeats {
  readonly #steps = new Map<string, { visits: number; shownAt: number }>();
  readonly #hiddenPaths = new Set<string>();

  /** `announce` stands for a step's first visit past those shown in full. */
  judge(update: StepUpdate): 'show' | 'hide' | 'announce' {
    if (update.type === 'step_started') return this.#visit(update);
    const isHidden = this.#hiddenPaths.has(update.path);
    // Whoever is asked about a visit must be able to follow it.
    if (update.type === 'step_ended' || update.type === 'work_item_opened') this.#hiddenPaths.delete(update.path);
    return isHidden && update.type !== 'work_item_opened' ? 'hide' : 'show';
  }

  #visit({ step, path, timestamp }: StepUpdate): 'show' | 'hide' | 'announce' {
    const seen = this.#steps.get(step) ?? { visits: 0, shownAt: 0 };
    this.#steps.set(step, seen);
    const at = Date.parse(timestamp);
    seen.visits += 1;
    if (seen.visits > VISITS_IN_FULL + 1 && at - seen.shownAt < PAUSE_MS) {
      this.#hiddenPaths.add(path);
      return 'hide';
    }
    seen.shownAt = at;
    return seen.visits === VISITS_IN_FULL + 1 ? 'announce' : 'show';
  }
}
