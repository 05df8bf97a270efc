export { hasEnded, RUN_STATUSES, type RunStatus } from '@belay/engine';
export * from './access/principal.ts';
export { SecretGuard } from './access/secret-guard.ts';
export { batched } from './batched.ts';
export { ChildRuns } from './children/child-runs.ts';
export { Courier } from './deliveries/courier.ts';
export { RunWorker } from './driving/run-worker.ts';
export { CallableTools } from './guides/callable-tools.ts';
export { Chats } from './guides/chats.ts';
export { type GuideCallRequest, GuideCalls } from './guides/guide-calls.ts';
export { GuideSessions } from './guides/guide-sessions.ts';
export { findGuideTools, type GuideToolbox } from './guides/guide-tools.ts';
export { PublishedGuides } from './guides/published-guides.ts';
export { IDEMPOTENCY_KEY_LIFE_MS, Idempotency } from './idempotency/idempotency.ts';
export { jsonValue } from './json-value.ts';
export { KeyRotation } from './keys/key-rotation.ts';
export * from './keys/keys.ts';
export { findModel, findProvider, type Model, type NamedProvider } from './model-names.ts';
export { queueNotices } from './notices/queue-notices.ts';
export { signNotice } from './notices/sign-notice.ts';
export { countFitting, PAGE_BYTES, type Page } from './page.ts';
export { PlanCache } from './plans/plan-cache.ts';
export { PoolPost } from './pools/pool-post.ts';
export { PoolWatch } from './pools/pool-watch.ts';
export { PoolWorker } from './pools/pool-worker.ts';
export * from './pools/routes.ts';
export * from './ports/agent-settings.ts';
export type * from './ports/backlog-store.ts';
export type * from './ports/connector.ts';
export type * from './ports/delivery-store.ts';
export type * from './ports/guide-session-store.ts';
export type * from './ports/idempotency-store.ts';
export type * from './ports/journal-store.ts';
export type * from './ports/key-store.ts';
export type * from './ports/live-bus.ts';
export type * from './ports/logger.ts';
export type * from './ports/model-settings.ts';
export * from './ports/notices.ts';
export type * from './ports/pool-store.ts';
export type * from './ports/quarantine-store.ts';
export type * from './ports/retention-store.ts';
export * from './ports/run-store.ts';
export type * from './ports/schedule-store.ts';
export type * from './ports/server-settings.ts';
export type * from './ports/signing.ts';
export type * from './ports/stores.ts';
export type * from './ports/task-store.ts';
export * from './ports/telemetry.ts';
export * from './ports/tools.ts';
export type * from './ports/wake-queue.ts';
export type * from './ports/workflow-store.ts';
export { type Repetition, repeat } from './repeat.ts';
export { Retries, type RetryRequest } from './retries/retries.ts';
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
export { within } from './within.ts';
export { Handoffs } from './work-items/handoffs.ts';
export { itemReceiptSchema, mayAnswer } from './work-items/item-access.ts';
export { ITEM_STATUSES, type WorkItem, workItemSchema } from './work-items/item-view.ts';
export { WorkItems } from './work-items/work-items.ts';
export { isHostAllowed } from './workflows/host-rule.ts';
export { type Offering, Offerings } from './workflows/offerings.ts';
export type { Precondition } from './workflows/precondition.ts';
export { type Publication, Registry } from './workflows/registry.ts';
export { type Submission, WorkflowChecker } from './workflows/workflow-checker.ts';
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
