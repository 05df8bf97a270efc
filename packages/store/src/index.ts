export { openStore, type PostgresStore } from './open-store.ts';
export type { TaskFilter } from './sql/list-tasks.ts';
export type { PoolCallKey } from './sql/pools/post-call.ts';
export type { WaitingCall } from './sql/pools/read-waiting-calls.ts';
export type { TaskHead, TaskState } from './sql/read-tasks.ts';
export type { StoredMessage, TaskStart } from './sql/start-task.ts';
export { AnswerLinkStore } from './stores/answer-link-store.ts';
export { BacklogStore } from './stores/backlog-store.ts';
export { type CredentialStore, IN_CLEAR } from './stores/credential-store.ts';
export { type ClaimedDelivery, DeliveryStore } from './stores/delivery-store.ts';
export { type GuideSessionKey, GuideSessionStore } from './stores/guide-session-store.ts';
export {
  type ClaimedQueue,
  type MessageEntry,
  type MessageQueue,
  MessageStore,
  type NewEntry,
} from './stores/message-store.ts';
export { type NoticeDelivery, NoticeStore, type NoticeSubject } from './stores/notice-store.ts';
export { PoolStore } from './stores/pool-store.ts';
export { PushStore, type StoredPushConfig } from './stores/push-store.ts';
export { QuarantineStore } from './stores/quarantine-store.ts';
export { RetentionStore } from './stores/retention-store.ts';
export { type DueSchedule, type ScheduleMove, ScheduleStore } from './stores/schedule-store.ts';
export { TaskStore } from './stores/task-store.ts';
export { type CallResult, type EarlierCall, ToolCallStore } from './stores/tool-call-store.ts';
