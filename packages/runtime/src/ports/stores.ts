import type { BacklogStore } from './backlog-store.ts';
import type { DeliveryStore } from './delivery-store.ts';
import type { GuideSessionStore } from './guide-session-store.ts';
import type { IdempotencyStore } from './idempotency-store.ts';
import type { JournalStore } from './journal-store.ts';
import type { KeyStore } from './key-store.ts';
import type { NoticeStore } from './notices.ts';
import type { PoolStore } from './pool-store.ts';
import type { QuarantineStore } from './quarantine-store.ts';
import type { RetentionStore } from './retention-store.ts';
import type { ItemStore, PlanStore, RunStore } from './run-store.ts';
import type { ScheduleStore } from './schedule-store.ts';
import type { SigningStore } from './signing.ts';
import type { PushStore, TaskStore } from './task-store.ts';
import type { WorkflowStore } from './workflow-store.ts';

export interface Stores {
  readonly journal: JournalStore;
  readonly runs: RunStore;
  readonly pools: PoolStore;
  readonly quarantine: QuarantineStore;
  readonly plans: PlanStore;
  readonly items: ItemStore;
  readonly workflows: WorkflowStore;
  readonly schedules: ScheduleStore;
  readonly keys: KeyStore;
  readonly idempotency: IdempotencyStore;
  readonly guideSessions: GuideSessionStore;
  readonly signing: SigningStore;
  readonly tasks: TaskStore;
  readonly push: PushStore;
  readonly notices: NoticeStore;
  readonly retention: RetentionStore;
  readonly deliveries: DeliveryStore;
  readonly backlog: BacklogStore;
}
