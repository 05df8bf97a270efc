import { hash } from 'node:crypto';
import { PublicUrl } from '@belay/platform';
import {
  admits,
  ItemStore,
  Logger,
  NOTICE_EVENTS,
  type NoticeEvent,
  type Repetition,
  RunStore,
  repeat,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type NoticeDelivery, NoticeStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { noticeBody } from './notice-body.ts';

const LOOK_MS = 1000;
const BATCH = 200;

/**
 * Queues deliveries for new work items and failed runs. It finds them by the `noticed` flag on their rows, which adds
 * no work to a step and also covers events from a time when no scheduler was up. The flag is set even if no notice
 * subscribes to the event, so that a notice added later is not sent old events.
 */
@Injectable()
export class NoticeService implements OnApplicationBootstrap, OnModuleDestroy {
  #loop: Repetition | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly store: NoticeStore,
    readonly items: ItemStore,
    readonly runs: RunStore,
    private readonly publicUrl: PublicUrl,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.#loop = repeat('Queueing notices', LOOK_MS, this.logger, async () => {
      const counts = await Promise.all(NOTICE_EVENTS.map((event) => this.#queueBatch(event)));
      return counts.includes(BATCH);
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.#loop?.stop();
  }

  async #queueBatch(event: NoticeEvent): Promise<number> {
    const subjects = await this.store.unnoticed(event, BATCH);
    if (subjects.length === 0) return 0;
    const deliveries: NoticeDelivery[] = [];
    for (const subject of subjects) {
      const wanting = [...this.settings.notices].filter(
        ([, target]) => target.events.includes(event) && admits(target, subject.namespace),
      );
      const body = wanting.length > 0 && (await noticeBody(this, event, subject, this.publicUrl.get()));
      if (!body) continue;
      for (const [notice] of wanting) {
        // Each notice has its own channel, so that a refused one holds up no other. The channel's name is its webhook-id.
        const channel = `msg_${hash('sha256', JSON.stringify([notice, event, subject.id])).slice(0, 32)}`;
        deliveries.push({ subjectId: subject.id, notice, channel, body });
      }
    }
    const ids = subjects.map(({ id }) => id);
    return this.store.queue(event, ids, deliveries);
  }
}
