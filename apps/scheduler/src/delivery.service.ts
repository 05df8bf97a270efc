import { Infrastructure } from '@belay/platform';
import { Courier, type Poster } from '@belay/runtime';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';

@Injectable()
export class DeliveryService implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #courier: Courier;
  #poster: Promise<{ post: Poster; close(): void }> | undefined;

  constructor({ stores, settings, logger }: Infrastructure) {
    const post: Poster = async (delivery, signal) => {
      this.#poster ??= import('@belay/connectors').then(({ createPoster }) => createPoster(settings.allow.hosts));
      return (await this.#poster).post(delivery, signal);
    };
    this.#courier = new Courier(stores.deliveries, post, logger);
  }

  onApplicationBootstrap(): void {
    this.#courier.start();
  }

  async onModuleDestroy(): Promise<void> {
    await this.#courier.stop();
    (await this.#poster)?.close();
  }
}
