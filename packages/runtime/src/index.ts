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
export { IDEMPOTENCY_KEY_LIFE_MS, Idempotency } from './idempotency/idempotency.ts';
export { decodeEvents, encodeEntry } from './journal/entry-codec.ts';
export { journalEvents } from './journal/journal-events.ts';
export { jsonValue, readJson, writeBounded } from './json-value.ts';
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
export { isOutage, isRefusal, throughOutages } from './outage.ts';
export { countFitting, PAGE_BYTES, type Page } from './page.ts';
export { hashOfPlan, PlanCache } from './plans/plan-cache.ts';
export { callsWorkflows } from './plans/plan-facts.ts';
export { DEFAULT_POOL, isPooled, POOL_NAME, poolOf, poolsIn } from './pools/routes.ts';
export { type AgentSettings, agentsFor } from './ports/agent-settings.ts';
export {
  type CallingRun,
  type CallProgress,
  type CallRequest,
  Connector,
  type PreparedCall,
  type RunConnections,
  type Unprepared,
  withFreshAnnotation,
} from './ports/connector.ts';
export { IdempotencyStore, type RequestKey, type Reservation } from './ports/idempotency-store.ts';
export {
  type ClaimedRun,
  type Commit,
  type Committed,
  type ItemClosing,
  JournalStore,
  type Lease,
  type OpenedItem,
  type Release,
  type RunKey,
  type Signalled,
  type SweepRequest,
  type Swept,
  type Wake,
} from './ports/journal-store.ts';
export { KeyStore, type OidcSettings, type StoredKey } from './ports/key-store.ts';
export { LiveBus, type LiveEvent, Mailboxes } from './ports/live-bus.ts';
export { Logger } from './ports/logger.ts';
export type { ModelSettings, ProviderSettings } from './ports/model-settings.ts';
export { NOTICE_EVENTS, type NoticeEvent, type NoticeSettings } from './ports/notice-settings.ts';
export type { Post, Poster, PostOutcome } from './ports/poster.ts';
export {
  ItemStore,
  LATEST_STEPS,
  type NewRun,
  PlanStore,
  type RunFilter,
  RunStore,
  type RunWithRecords,
  type StoredItem,
  type StoredRun,
} from './ports/run-store.ts';
export type {
  CallLimits,
  ServerSettings,
  ServerTransport,
  ServiceSettings,
  ToolSettings,
} from './ports/server-settings.ts';
export {
  type Handoff,
  KeyRing,
  type ReceivedHandoff,
  type SigningKey,
  SigningStore,
  type TrustedIssuer,
} from './ports/signing.ts';
export { type CallWatch, type StayWatch, Telemetry } from './ports/telemetry.ts';
export {
  AGENT,
  BUILT_IN_SERVERS,
  FILE_TOOLS,
  type ServerTools,
  type ToolDescription,
  type ToolDirectory,
  ToolRelay,
} from './ports/tools.ts';
export { WakeQueue } from './ports/wake-queue.ts';
export {
  type FolderReport,
  type FolderWorkflow,
  type NewRevision,
  type WorkflowHead,
  type WorkflowKey,
  WorkflowStore,
} from './ports/workflow-store.ts';
export { type Repetition, repeat } from './repeat.ts';
export {
  type Execution,
  type ExecutionMessage,
  ExecutionView,
  executionMessageSchema,
  executionSchema,
  isTokenUpdate,
} from './runs/execution-view.ts';
export { followRun, type NumberedUpdate, parseCursor, runHistory } from './runs/follow-run.ts';
export { type LaunchedRun, Launcher, type LaunchRequest, launchedRunSchema } from './runs/launcher.ts';
export { type ParentCall, parentOf } from './runs/parent-call.ts';
export { MOST_QUARANTINED_LISTED, type QuarantineStatus, quarantineSchema } from './runs/quarantine-view.ts';
export { prepareReuse } from './runs/reuse.ts';
export {
  keyOfRun,
  mayActOn,
  type RunReceipt,
  requireRightToRunDocuments,
  runNotFound,
  runReceiptSchema,
  StillRunning,
  shownTo,
} from './runs/run-access.ts';
export { type RunTest, runTestSchema } from './runs/run-test-view.ts';
export { type RunUpdate, runUpdateJsonSchemas } from './runs/run-update.ts';
export {
  type Run,
  type RunSummary,
  runSchema,
  runSummarySchema,
  type Step,
  stepSchema,
  viewRun,
  whyStranded,
} from './runs/run-view.ts';
export { POLL_MS, RunWatcher } from './runs/run-watcher.ts';
export { isSettled, Runs, type RunWorkflow, runWorkflowSchema, type WaitOptions } from './runs/runs.ts';
export { Signals } from './runs/signals.ts';
export { findMask, SecretMask } from './secrets.ts';
export { HANDOFF, isBuiltInPlan, QUESTION, QUESTION_PLAN, WHICH_SKILL } from './skills/built-in-plans.ts';
export {
  checkSkillRequest,
  describeSkills,
  FORMATS,
  generateRequestSchema,
  isSkillName,
  SKILLS,
  type SkillName,
} from './skills/catalogue.ts';
export { generatedSchema, type SkillResult } from './skills/skill-results.ts';
export { SkillRuns } from './skills/skill-runs.ts';
export { knownServersOf } from './tools/known-servers.ts';
export { type Asking, BRIEF_WAIT_MS, LiveCatalog } from './tools/live-catalog.ts';
export { type Server, Servers, serverSchema, toolSchema } from './tools/servers.ts';
export { cronTriggersOf, type NewSchedule } from './triggers/schedules.ts';
export {
  type Delivery,
  headerOf,
  isSoundSecret,
  SECRET_RULE,
  type SignedRequest,
  signingKeyOf,
  standardSignature,
  verifyDelivery,
} from './triggers/signatures.ts';
export { within } from './within.ts';
export {
  alreadyClosed,
  type ItemReceipt,
  type ItemStores,
  itemReceiptSchema,
  itemShownTo,
  mayAnswer,
  readItem,
  readItemToAnswer,
} from './work-items/item-access.ts';
export { type StoredRequest, workItemId } from './work-items/item-request.ts';
export { ITEM_STATUSES, viewItem, type WorkItem, workItemSchema } from './work-items/item-view.ts';
export { misfitOf } from './work-items/typed-values.ts';
export { WorkItems } from './work-items/work-items.ts';
export { type CallableWorkflow, CallableWorkflows } from './workflows/callable-workflows.ts';
export { isHostAllowed } from './workflows/host-rule.ts';
export { liveHead } from './workflows/live-head.ts';
export type { Precondition } from './workflows/precondition.ts';
export { AS_SAVED, type Publication, Registry } from './workflows/registry.ts';
export { webhookSecretsFor } from './workflows/trust.ts';
export { type Submission, WorkflowChecker } from './workflows/workflow-checker.ts';
export {
  diagnosticSchema,
  type PublishedWorkflow,
  publishedSchema,
  type Revision,
  revisionSchema,
  viewWorkflow,
  type Workflow,
  type WorkflowSummary,
  workflowSchema,
  workflowSummarySchema,
} from './workflows/workflow-view.ts';
