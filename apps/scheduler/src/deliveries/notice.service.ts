import { hash } from 'node:crypto';
import { PublicUrl } from '@belay/platform';
import {
  admits,
  ConsentStore,
  ItemStore,
  Logger,
  NOTICE_EVENTS,
  type NoticeEvent,
  type NoticeSettings,
  type Repetition,
  RunStore,
  repeat,
  type StoredItem,
  viewItem,
} from '@belay/runtime';
import { Settings } from '@belay/settings';
import { type NewEntry, type NoticeDelivery, NoticeStore } from '@belay/store';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { failureEntries, itemEntries } from '../messages/entries.ts';
import { noticeBody } from './notice-body.ts';

const LOOK_MS = 1000;
const BATCH = 200;

/**
 * Queues notices of new work items, due reminders and failed runs. It finds them by marks on their rows, which adds
 * no work to a step and also covers events from a time when no scheduler was up. A row is marked even if no notice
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
    private readonly consents: ConsentStore,
    private readonly publicUrl: PublicUrl,
    private readonly logger: Logger,
  ) {}

  onApplicationBootstrap(): void {
    const notices = [...this.settings.notices.values()];
    const events = NOTICE_EVENTS.filter(
      (event) => event !== 'work_item.reminder' || notices.some((notice) => wants(notice, event)),
    );
    this.#loop = repeat('Queueing notices', LOOK_MS, this.logger, async () => {
      const counts = await Promise.all(events.map((event) => this.#queueBatch(event)));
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
    const entries: (NewEntry & { subjectId: string })[] = [];
    const remindMs = new Map<string, number>();
    for (const subject of subjects) {
      const { id: subjectId, namespace } = subject;
      const notices = [...this.settings.notices].filter(([, notice]) => admits(notice, namespace));
      if (notices.length === 0) continue;
      const stored = event === 'run.failed' ? null : await this.items.read(namespace, subjectId);
      const item = stored && viewItem(stored);
      if (event === 'work_item.reminder' && item?.status !== 'open') continue;
      // One consent lets all of its runs go on, so people are told only of the first.
      if (item?.kind === 'authorization' && (await this.consents.putOffNotice(subjectId))) continue;
      const everyMs = stored?.status === 'open' && remindMsOf(stored);
      if (everyMs) remindMs.set(subjectId, everyMs);
      const wanting = notices.filter(([, notice]) => wants(notice, event));
      const body = wanting.length > 0 && (await noticeBody(this, event, subject, this.publicUrl.get()));
      if (!body) continue;
      for (const [name, notice] of wanting) {
        if (notice.type === 'webhook') {
          // Each notice has its own channel, so that a refused one holds up no other. The channel's name is its
          // webhook-id. The stamp gives an item's reminders, and its notice after an edit, ids of their own.
          const channel = `msg_${hash('sha256', JSON.stringify([name, event, subjectId, subject.stamp])).slice(0, 32)}`;
          deliveries.push({ subjectId, notice: name, channel, body });
          continue;
        }
        const audience = { name, notice, namespace, people: this.settings.people };
        const added = item ? itemEntries(audience, item, event) : failureEntries(audience, subjectId, body);
        entries.push(...added.map((entry) => ({ ...entry, subjectId })));
      }
    }
    const stamps = new Map(subjects.map(({ id, stamp }) => [id, stamp]));
    return this.store.queue(event, [...stamps.keys()], deliveries, { entries, stamps, remindMs });
  }
}

/** People who are told of an item are reminded of it too. A webhook's receiver gets only the types that it lists. */
function wants({ type, events }: NoticeSettings, event: NoticeEvent): boolean {
  if (events.includes(event)) return true;
  return event === 'work_item.reminder' && type !== 'webhook' && events.includes('work_item.created');
}

function remindMsOf({ request }: StoredItem): number | undefined {
  const { remindMs }: { remindMs?: number } = JSON.parse(request);
  return remindMs;
}
