import { hash } from 'node:crypto';
import { admits } from '../access/principal.ts';
import type { Logger } from '../ports/logger.ts';
import { NOTICE_EVENTS, type NoticeDelivery, type NoticeEvent, type NoticeSettings } from '../ports/notices.ts';
import type { Stores } from '../ports/stores.ts';
import { type Repetition, repeat } from '../repeat.ts';
import { noticeBody } from './notice-body.ts';

const LOOK_MS = 1000;
const BATCH = 200;

export interface NoticeOptions {
  readonly stores: Stores;
  readonly notices: ReadonlyMap<string, NoticeSettings>;
  readonly publicUrl: () => string;
  readonly logger: Logger;
}

/**
 * Queues deliveries for new work items and failed runs. It finds them by a flag on their rows, so a step pays nothing
 * and what happens while no scheduler is up is still told. The flag is set even if no notice wants the event, so that
 * a notice which is added later is not sent the past.
 */
export function queueNotices(options: NoticeOptions): Repetition {
  return repeat('Queueing notices', LOOK_MS, options.logger, async () => {
    const counts = await Promise.all(NOTICE_EVENTS.map((event) => queueBatch(options, event)));
    return counts.includes(BATCH);
  });
}

async function queueBatch({ stores, notices, publicUrl }: NoticeOptions, event: NoticeEvent): Promise<number> {
  const subjects = await stores.notices.unnoticed(event, BATCH);
  if (subjects.length === 0) return 0;
  const deliveries: NoticeDelivery[] = [];
  for (const subject of subjects) {
    const wanting = [...notices].filter(
      ([, target]) => target.events.includes(event) && admits(target, subject.namespace),
    );
    const body = wanting.length > 0 && (await noticeBody(stores, event, subject, publicUrl()));
    if (!body) continue;
    for (const [notice] of wanting) {
      // A channel of its own, so that one which a receiver refuses holds up no other. It is the webhook-id too.
      const channel = `msg_${hash('sha256', JSON.stringify([notice, event, subject.id])).slice(0, 32)}`;
      deliveries.push({ subjectId: subject.id, notice, channel, body });
    }
  }
  const ids = subjects.map(({ id }) => id);
  return stores.notices.queue(event, ids, deliveries);
}
