import type { NewDelivery } from './delivery-store.ts';

export const NOTICE_EVENTS = ['work_item.created', 'run.failed'] as const;

export type NoticeEvent = (typeof NOTICE_EVENTS)[number];

export interface NoticeSettings {
  readonly url: string;
  readonly secret: string;
  readonly events: readonly NoticeEvent[];
  /** Absent for all. */
  readonly namespaces?: readonly string[] | undefined;
}

/** A work item, or a topmost run that has failed. */
export interface NoticeSubject {
  readonly id: string;
  readonly namespace: string;
  readonly workflowId: string;
}

export interface NoticeDelivery extends Pick<NewDelivery, 'channel' | 'body'> {
  readonly subjectId: string;
  readonly notice: string;
}

export interface NoticeStore {
  /** Of all namespaces, oldest first. Several schedulers may be given the same ones. */
  unnoticed(event: NoticeEvent, limit: number): Promise<NoticeSubject[]>;
  /** Marks subjects as noticed, and queues the deliveries of just those that this call marked. Gives their number. */
  queue(event: NoticeEvent, subjectIds: readonly string[], deliveries: readonly NoticeDelivery[]): Promise<number>;
}
