import type { Point, Survey } from '../survey.ts';

/**
 * A data-flow analysis. It passes up to 32 facts at once, one per bit, from the start of the run to every point that
 * each can reach.
 */
export class Spread {
  /** How many links have been followed, in all. */
  work = 0;
  readonly #start: Point | undefined;
  readonly #bits: Int32Array;

  constructor(survey: Survey) {
    const [first] = survey.outline.top.steps;
    this.#start = first && survey.entryOf(first);
    this.#bits = new Int32Array(survey.points.length);
  }

  at(point: Point): number {
    return this.#bits[point.number] ?? 0;
  }

  /**
   * `stops` has, for each point, the bits that it does not pass on. A point only ever gains bits, so it is visited at
   * most 32 times.
   */
  run(bits: number, stops?: Int32Array): void {
    this.#bits.fill(0);
    if (!this.#start) return;
    this.#bits[this.#start.number] = bits;
    const changed = [this.#start];
    for (let point = changed.pop(); point; point = changed.pop()) {
      for (const next of point.successors) {
        const gained = this.#arriving(point, next) & ~this.at(next) & ~(stops?.[next.number] ?? 0);
        if (gained === 0) continue;
        this.#bits[next.number] = this.at(next) | gained;
        changed.push(next);
      }
    }
  }

  #arriving(from: Point, { joins }: Point): number {
    this.work++;
    return joins ? joins.reduce((bits, branch) => bits & this.at(branch), -1) : this.at(from);
  }
}
