import type { RunState } from '@belay/engine';
import type { RunConnections } from '../ports/connector.ts';

/**
 * What the journal says of a run's own connections. They end with the driver that opened them, so any that the run
 * had when this driver took it is lost.
 */
export class HeldConnections implements RunConnections {
  readonly #before: RunState['connections'];
  readonly #onFirst: () => void;
  #known: RunState['connections'];
  #holdsAny = false;

  constructor({ connections }: RunState, onFirst: () => void) {
    this.#before = this.#known = connections;
    this.#onFirst = onFirst;
  }

  get holdsAny(): boolean {
    return this.#holdsAny;
  }

  follow({ connections }: RunState): void {
    if (connections === this.#known) return;
    this.#known = connections;
    if (this.#holdsAny) return;
    this.#holdsAny = connections.some((how, server) => how === 'opened' && !this.#before.has(server));
    if (this.#holdsAny) this.#onFirst();
  }

  whyLost(server: string): string | undefined {
    if (this.#known.get(server) === 'inherited')
      return 'This run is a retry that reuses calls to it, which were made on the connection of the earlier run.';
    return this.#before.has(server) ? 'The worker that held it died, was shut down or lost the run.' : undefined;
  }
}
