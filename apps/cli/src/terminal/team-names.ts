import type { RunUpdate } from '@belay/client';
import { placeOf } from './output.ts';

const CALL_OF_AGENT = /\/tools(?:#\d+)?\[\d+\]\/ask$/;

/** Shortens the paths inside sub-agents: `answer/tools[1]/ask/turn#2` is shown as `answer › searcher/turn#2`. */
export class TeamNames {
  /** By path, the sub-agents at work. */
  readonly #names = new Map<string, string>();
  readonly #visits = new Map<string, number>();

  /** It must be given every update about a step, in order. */
  nameOf(update: Extract<RunUpdate, { path: string }>): string {
    const { path } = update;
    if (update.type === 'step_started' && update.agent !== undefined && !update.target) {
      const name = `${this.#shorten(path.replace(CALL_OF_AGENT, ''))} › ${update.agent}`;
      const visit = (this.#visits.get(name) ?? 0) + 1;
      this.#visits.set(name, visit);
      this.#names.set(path, visit === 1 ? name : `${name}#${visit}`);
    }
    const name = this.#shorten(placeOf(update));
    if (update.type === 'step_ended') this.#names.delete(path);
    return name;
  }

  #shorten(path: string): string {
    for (let end = this.#names.size === 0 ? 0 : path.length; end > 0; end = path.lastIndexOf('/', end - 1)) {
      const name = this.#names.get(path.slice(0, end));
      if (name !== undefined) return name + path.slice(end);
    }
    return path;
  }
}
