export {
  admits,
  DEFAULT_NAMESPACE,
  FOLDER_AUTHOR,
  hasScope,
  namespaceSchema,
  OPERATOR,
  type Principal,
  requireScope,
  SCOPES,
  type ScopeName,
  TOKEN_PREFIXES,
  TRIGGER_NAMES,
} from './access/principal.ts';
export { SecretGuard } from './access/secret-guard.ts';
export { batched } from './batched.ts';
export { ChildRuns } from './children/child-runs.ts';
export { Courier } from './deliveries/courier.ts';
export { RunWorker } from './driving/run-worker.ts';
export { CallableTools } from './guides/callable-tools.ts';
export { Chats } from './guides/chats.ts';
export { type GuideCallRequest, GuideCalls } from './guides/guide-calls.ts';
export { GuideSessions } from './guides/guide-sessions.ts';
export { PublishedGuides } from './guides/published-guides.ts';
export { IDEMPOTENCY_KEY_LIFE_MS, Idempotency } from './idempotency/idempotency.ts';
export { jsonValue } from './json-value.ts';
export { KeyRotation } from './keys/key-rotation.ts';
export {
  type CreatedKey,
  createdKeySchema,
  hashKey,
  type Key,
  type KeyRequest,
  Keys,
  keyRequestSchema,
  keySchema,
} from './keys/keys.ts';
export { findModel, findProvider, type Model, type NamedProvider } from './model-names.ts';
export { queueNotices } from './notices/queue-notices.ts';
export { signNotice } from './notices/sign-notice.ts';
export { countFitting, PAGE_BYTES, type Page } from './page.ts';
export { PlanCache } from './plans/plan-cache.ts';
export { PoolPost } from './pools/pool-post.ts';
export { PoolWatch } from './pools/pool-watch.ts';
export { PoolWorker } from './pools/pool-worker.ts';
export { DEFAULT_POOL, isPooled, POOL_NAME, poolOf, poolsIn } from './pools/routes.ts';
export { type AgentSettings, agentsFor } from './ports/agent-settings.ts';
export type { Backlog } from './ports/backlog-store.ts';
export type { Caller, CallProgress, CallRequest, Connector, PreparedCall, Unprepared } from './ports/connector.ts';
export type { ClaimedDelivery, DeliveryStore, Poster, PostOutcome } from './ports/delivery-store.ts';
export type { GuideSessionStore } from './ports/guide-session-store.ts';
export type { IdempotencyStore, RequestKey, Reservation } from './ports/idempotency-store.ts';
export type {
  ClaimedRun,
  Commit,
  Committed,
  ItemClosing,
  JournalStore,
  Lease,
  OpenedItem,
  RunKey,
  Signalled,
  SweepRequest,
  Swept,
  Wake,
} from './ports/journal-store.ts';
export type { KeyStore, OidcSettings, StoredKey } from './ports/key-store.ts';
export type { LiveBus, LiveEvent, Mailboxes } from './ports/live-bus.ts';
export type { Logger } from './ports/logger.ts';
export type { ModelSettings, ProviderSettings } from './ports/model-settings.ts';
export { NOTICE_EVENTS, type NoticeSettings, type NoticeStore, type NoticeSubject } from './ports/notices.ts';
export type { Claiming, PoolCallKey, PoolStore, Posted, StrandedCall, WaitingCall } from './ports/pool-store.ts';
export type { QuarantinedRun, QuarantineStore } from './ports/quarantine-store.ts';
export type { RetentionStore } from './ports/retention-store.ts';
export {
  type ItemStore,
  LATEST_STEPS,
  type NewRun,
  type PlanStore,
  type RunFilter,
  type RunStore,
  type RunWithRecords,
  type StoredRun,
} from './ports/run-store.ts';
export type { DueSchedule, NewSchedule, ScheduleStore } from './ports/schedule-store.ts';
export type {
  CallLimits,
  ServerSettings,
  ServerTransport,
  ServiceSettings,
  ToolSettings,
} from './ports/server-settings.ts';
export type { Handoff, KeyRing, ReceivedHandoff, SigningKey, SigningStore, TrustedIssuer } from './ports/signing.ts';
export type { Stores } from './ports/stores.ts';
export type {
  PushStore,
  StoredPushConfig,
  TaskFilter,
  TaskHead,
  TaskKey,
  TaskStart,
  TaskStore,
} from './ports/task-store.ts';
export { type CallWatch, NO_TELEMETRY, type StayWatch, type Telemetry } from './ports/telemetry.ts';
export {
  AGENT,
  BUILT_IN_SERVERS,
  FILE_TOOLS,
  type ServerTools,
  type ToolDescription,
  type ToolDirectory,
  type ToolRelay,
} from './ports/tools.ts';
export type { WakeQueue } from './ports/wake-queue.ts';
export type {
  FolderReport,
  FolderWorkflow,
  NewRevision,
  WorkflowHead,
  WorkflowKey,
  WorkflowStore,
} from './ports/workflow-store.ts';
export { type Repetition, repeat } from './repeat.ts';
export { Retries } from './retries/retries.ts';
export { type Execution, executionMessageSchema, executionSchema } from './runs/execution-view.ts';
export { Executions, StillRunning } from './runs/executions.ts';
export type { NumberedUpdate } from './runs/follow-run.ts';
export { type LaunchedRun, Launcher, type LaunchRequest, launchedRunSchema } from './runs/launcher.ts';
export { Quarantine, type QuarantineStatus, quarantineSchema } from './runs/quarantine.ts';
export { runReceiptSchema } from './runs/run-access.ts';
export { type RunTest, RunTests, runTestSchema } from './runs/run-tests.ts';
export { type RunUpdate, runUpdateJsonSchemas } from './runs/run-update.ts';
export {
  type Run,
  type RunSummary,
  runSchema,
  runSummarySchema,
  type Step,
  stepSchema,
  whyStranded,
} from './runs/run-view.ts';
export { RunWatcher } from './runs/run-watcher.ts';
export { type Patience, Runs, type RunWorkflow, runWorkflowSchema } from './runs/runs.ts';
export { applyRetention } from './scheduling/retention.ts';
export { Signals } from './scheduling/signals.ts';
export { Sweeper } from './scheduling/sweeper.ts';
export { SecretMask } from './secrets.ts';
export { HANDOFF, QUESTION } from './skills/built-in-plans.ts';
export { describeSkills, FORMATS, generateRequestSchema } from './skills/catalogue.ts';
export { Generation } from './skills/generation.ts';
export { withSkills } from './skills/skill-call.ts';
export { generatedSchema } from './skills/skill-results.ts';
export { SkillRuns } from './skills/skill-runs.ts';
export { type PushConfig, PushConfigs } from './tasks/push-configs.ts';
export { notifyOfChanges, type WriteNotification } from './tasks/push-notifier.ts';
export { type Incoming, TaskInbox } from './tasks/task-inbox.ts';
export type { TaskMessage, TaskPart } from './tasks/task-message.ts';
export { isFinal, type Task } from './tasks/task-view.ts';
export { type TaskCaller, type TaskQuery, Tasks } from './tasks/tasks.ts';
export { BRIEF_WAIT_MS, LiveCatalog } from './tools/live-catalog.ts';
export { type Server, Servers, serverSchema, toolSchema } from './tools/servers.ts';
export { surroundingsOf } from './tools/surroundings.ts';
export { fireSchedules } from './triggers/fire-schedules.ts';
export { isSoundSecret, SECRET_RULE } from './triggers/signatures.ts';
export { findUnfiledTriggers } from './triggers/unfiled-triggers.ts';
export { Webhooks, webhookReceiptSchema } from './triggers/webhooks.ts';
export { Handoffs } from './work-items/handoffs.ts';
export { itemReceiptSchema, mayAnswer } from './work-items/item-access.ts';
export { ITEM_STATUSES, type WorkItem, workItemSchema } from './work-items/item-view.ts';
export { WorkItems } from './work-items/work-items.ts';
export { isHostAllowed } from './workflows/host-rule.ts';
export { type Offering, Offerings } from './workflows/offerings.ts';
export type { Precondition } from './workflows/precondition.ts';
export { type Publication, Registry } from './workflows/registry.ts';
export { WorkflowChecker } from './workflows/workflow-checker.ts';
export {
  diagnosticSchema,
  type PublishedWorkflow,
  publishedSchema,
  type Revision,
  revisionSchema,
  type Workflow,
  type WorkflowSummary,
  workflowSchema,
  workflowSummarySchema,
} from './workflows/workflow-view.ts';
