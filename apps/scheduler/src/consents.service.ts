import {
  ConsentStore,
  Consents,
  ConsentWaits,
  ItemStore,
  Logger,
  oauthServersOf,
  type Repetition,
  repeat,
  Signals,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

const LOOK_MS = 1000;

/** Lets the runs go on that the gateway which took a consent did not get to, or that parked just after it looked. */
@Injectable()
export class ConsentsService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #waits: ConsentWaits;
  #loop: Repetition | undefined;

  constructor(
    private readonly store: ConsentStore,
    items: ItemStore,
    consents: Consents,
    signals: Signals,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.#waits = new ConsentWaits(store, items, consents, signals);
  }

  onApplicationBootstrap(): void {
    if (oauthServersOf(this.settings).size === 0) return;
    this.#loop = repeat('Telling runs of consents', LOOK_MS, this.logger, async () => {
      await this.#waits.resumeAll();
      await this.store.noticeNextItems();
      return false;
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
  }
}
