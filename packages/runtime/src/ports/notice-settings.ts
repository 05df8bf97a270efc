export const NOTICE_EVENTS = ['work_item.created', 'run.failed'] as const;

export type NoticeEvent = (typeof NOTICE_EVENTS)[number];

export interface NoticeSettings {
  readonly url: string;
  readonly secret: string;
  readonly events: readonly NoticeEvent[];
  /** Absent for all. */
  readonly namespaces?: readonly string[] | undefined;
}
