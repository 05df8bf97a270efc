import { Logger, type Repetition, RunStore, repeat, whyStranded } from '@belay/runtime';
import { QuarantineStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const EVERY_MS = 2000;

/**
 * Watches for conditions that need the operator but do not stop this process: a quarantine, and runs that no worker can
 * take. Each is logged when it changes, and listed in `/readyz`. Neither causes a 503 there, which would take the
 * process out of service for all other runs.
 */
@Injectable()
export class Alerts implements OnApplicationBootstrap, OnModuleDestroy {
  /** The active alerts by name, each with what was last logged for it. */
  readonly #raised = new Map<string, string>();
  #watching: Repetition | undefined;

  constructor(
    private readonly quarantine: QuarantineStore,
    private readonly runs: RunStore,
    private readonly logger: Logger,
  ) {}

  get names(): string[] {
    return [...this.#raised.keys()];
  }

  async onApplicationBootstrap(): Promise<void> {
    const first = Promise.withResolvers<void>();
    this.#watching = repeat('Looking for alerts', EVERY_MS, this.logger, async () => {
      await this.#look().finally(first.resolve);
      return false;
    });
    await first.promise;
  }

  /** Does not await the loop, whose query may be hanging on the database. */
  onModuleDestroy(): void {
    void this.#watching?.stop();
  }

  async #look(): Promise<void> {
    const { since, reason, runs } = await this.quarantine.read();
    const stranded = await this.runs.stranded();
    const advice = 'Runs in quarantine ask before each call that is not repeatable. See belay quarantine status.';
    this.#set('quarantine', since || runs > 0 ? `${reason ?? ''} ${advice}`.trim() : undefined, {});
    const ids = { run_ids: stranded.map(({ runId }) => runId) };
    this.#set('stranded_runs', stranded[0] && whyStranded(stranded[0].semantics), ids);
  }

  #set(alert: string, message: string | undefined, fields: object): void {
    const text = JSON.stringify([message, fields]);
    if (message === undefined) {
      if (this.#raised.delete(alert)) this.logger.info({ alert }, 'An alert has ended');
    } else if (this.#raised.get(alert) !== text) {
      this.#raised.set(alert, text);
      this.logger.warn({ alert, ...fields }, message);
    }
  }
}
