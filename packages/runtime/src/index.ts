export { matchesPattern, type PolicyRule, policiesOf } from '@belay/engine';
export {
  type CreatedKey,
  createdKeySchema,
  hashKey,
  type Key,
  type KeyRequest,
  keyRequestSchema,
  keySchema,
} from './access/api-key.ts';
export { type Grant, grantSchema, type Login, type Logout, loginSchema, logoutSchema } from './access/grant-view.ts';
export {
  admits,
  DEFAULT_NAMESPACE,
  FOLDER_AUTHOR,
  hasScope,
  isReservedName,
  isSamePerson,
  isTokenName,
  namespaceSchema,
  OPERATOR,
  type Principal,
  requireScope,
  SCOPES,
  type ScopeName,
  TOKEN_PREFIXES,
  TRIGGER_NAMES,
} from './access/principal.ts';
export { isPerson, userOf } from './access/user.ts';
export {
  type AgentArtifact,
  type AgentMessage,
  type AgentPart,
  isFilePart,
  type RelayedTask,
  relayedTaskSchema,
  stepArgumentsOf,
  WHOLE_MESSAGE,
} from './agents/relayed-task.ts';
export {
  type AgentListing,
  agentListingSchema,
  pathOfAgent,
  type ServedAgent,
  ServedAgents,
} from './agents/served-agents.ts';
export {
  type Actor,
  AUDIT_ACTIONS,
  type AuditAction,
  type AuditEntry,
  type AuditedItem,
  answerEntry,
  auditEntry,
  auditEntrySchema,
  describeItem,
  type NewAuditEntry,
  toolOf,
} from './audit/audit-entry.ts';
export { AuditLog } from './audit/audit-log.ts';
export { batched } from './batched.ts';
export { caseSettingsOf, DocumentWork, threadLimitsFor } from './documents/document-work.ts';
export { tellRuns } from './events/tell-runs.ts';
export { FairLimit, type Share } from './fair-limit.ts';
export {
  bareHost,
  basicAuthorization,
  certificateAdvice,
  fetchByProxyRules,
  isLoopbackUrl,
  PROXY_VARIABLES,
  portOf,
  proxyFor,
  proxyHeaders,
  readProxyAddress,
} from './forward-proxy.ts';
export { IDEMPOTENCY_KEY_LIFE_MS, Idempotency } from './idempotency/idempotency.ts';
export { InFlight } from './in-flight.ts';
export { issuedTokens, type TokenFingerprint } from './issued-tokens.ts';
export { decodeEvents, decodeRecords, encodeEntry, journalEntries, lastWholeReply } from './journal/entry-codec.ts';
export { jsonValue, readJson, writeBounded } from './json-value.ts';
export { findModel, findModels, findProvider, infoOf, type Model, type NamedProvider } from './model-names.ts';
export {
  approvedBy,
  describeEnd,
  describeProgress,
  detailsOf,
  forVersion,
  headingOf,
  type ItemOrigin,
  isApprovedBy,
  originOf,
  principalOf,
  showJson,
  showText,
  versionOf,
} from './notices/items-for-people.ts';
export { isNetworkFault, isOutage, isRefusal } from './outage.ts';
export { countFitting, everyItem, mapPage, PAGE_BYTES, type Page, type PageRequest, pageOf } from './page.ts';
export { hashOfPlan, PlanCache } from './plans/plan-cache.ts';
export { judgeLaunch, refuseDeniedLaunch } from './policies/at-launch.ts';
export {
  type PolicyCheck,
  type PolicyList,
  type PolicyQuestion,
  policyCheckSchema,
  policyListSchema,
  policyQuestionSchema,
} from './policies/policy-view.ts';
export { unmatchedInToolset, unmatchedPatterns } from './policies/unmatched-patterns.ts';
export { DEFAULT_POOL, isPooled, POOL_NAME, poolOf, poolsIn } from './pools/routes.ts';
export { type AuditFilter, AuditStore } from './ports/audit-store.ts';
export type { BudgetStore, StoredBudget } from './ports/budget-store.ts';
export { type ConnectionKey, type ConnectionRecord, ConnectionStore } from './ports/connection-store.ts';
export {
  type CallingRun,
  type CallProgress,
  type CallRequest,
  Connector,
  type PreparedCall,
  REFUSAL_FIELD,
  type RunConnections,
  type Unprepared,
} from './ports/connector.ts';
export { type AwaitedGrant, ConsentStore, type StoredLogin, type Visit } from './ports/consent-store.ts';
export { type EventHead, EventStore, type OpenWait } from './ports/event-store.ts';
export { IdempotencyStore, type RequestKey, type Reservation } from './ports/idempotency-store.ts';
export type { Follower, RunProgress, RunWaits, Wait } from './ports/journal-store.ts';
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
  type RunStart,
  type Signalled,
  SMALL_RUN_BYTES,
  type SweepRequest,
  type Swept,
  type Wake,
} from './ports/journal-store.ts';
export { KeyStore, type StoredKey } from './ports/key-store.ts';
export type { ModelMeter, ModelReplyFacts, ModelRequestFacts, TokenCounts } from './ports/model-meter.ts';
export {
  type AccessToken,
  AccessTokens,
  type Challenge,
  type ConsentOutcome,
  type ConsentRequest,
  Consents,
  type GrantKey,
  type GrantStatus,
  isTokenChallenge,
  type NeedsConsent,
  OAUTH_PATHS,
  type OAuthServer,
  oauthServersOf,
  type TokenResult,
} from './ports/oauth.ts';
export { OAuthStore, type StoredClient, type StoredGrant } from './ports/oauth-store.ts';
export {
  type AgentSettings,
  agentsFor,
  type CallLimits,
  type EmailNotice,
  type ModelInfo,
  type ModelSettings,
  NOTICE_EVENTS,
  type NoticeEvent,
  type NoticeSettings,
  type OAuthSettings,
  type OidcSettings,
  type Person,
  type Price,
  type ProviderSettings,
  type RestTransport,
  type Route,
  type ServerSettings,
  type ServerTransport,
  type ServiceSettings,
  type SlackNotice,
  type ToolSettings,
  type WebhookNotice,
} from './ports/operator-settings.ts';
export type { Post, Poster, PostOutcome } from './ports/poster.ts';
export { LiveBus, type LiveEvent, Mailboxes, WakeQueue } from './ports/queue.ts';
export {
  type ItemFilter,
  ItemStore,
  LATEST_STEPS,
  type NewRun,
  PlanStore,
  type RunFilter,
  RunStore,
  type RunWithRecords,
  type StoredItem,
  type StoredKeys,
  type StoredRun,
} from './ports/run-store.ts';
export {
  type Handoff,
  KeyRing,
  type ReceivedHandoff,
  type SigningKey,
  SigningStore,
  type TrustedIssuer,
} from './ports/signing.ts';
export { type CallWatch, type LeaseWatch, Logger, Telemetry } from './ports/telemetry.ts';
export type * from './ports/thread-store.ts';
export {
  AGENT,
  AgentCards,
  type AgentProfile,
  BUILT_IN_SERVERS,
  CARD_PREFIX,
  CONTENT_LISTS,
  type ContentDirectory,
  type ContentReply,
  type ContentRequest,
  FILE_TOOLS,
  isContentList,
  type ListChange,
  SERVER_LISTS,
  type ServerNotice,
  type ServerTools,
  SUBSCRIPTION_LEASE_MS,
  type ToolDescription,
  type ToolDirectory,
  ToolRelay,
} from './ports/tools.ts';
export {
  type FolderReport,
  type FolderWorkflow,
  type NewRevision,
  type WorkflowHead,
  type WorkflowKey,
  WorkflowStore,
} from './ports/workflow-store.ts';
export { type Repetition, repeat } from './repeat.ts';
export { ClientGone, outsideRequest, type RequestMemory, requestMemory, SMALL_BYTES } from './request-memory.ts';
export { childId } from './runs/child-id.ts';
export { type Execution, executionSchema, logSchema, nodeStateSchema } from './runs/execution-schema.ts';
export { followRun, type NumberedUpdate, parseCursor } from './runs/follow-run.ts';
export {
  type DuplicateReceipt,
  duplicateReceiptSchema,
  isReceipt,
  type LaunchedRun,
  Launcher,
  type LaunchRequest,
  launchedRunSchema,
} from './runs/launcher.ts';
export { MOST_QUARANTINED_LISTED, type QuarantineStatus, quarantineSchema } from './runs/quarantine-view.ts';
export { findUnknownOutcome, prepareReuse } from './runs/reuse.ts';
export {
  keyOfRun,
  mayActOn,
  type RunReceipt,
  requireRightToRunDocuments,
  runNotFound,
  runReceiptSchema,
  StillRunning,
  shownTo,
  startedFirstAttempt,
} from './runs/run-access.ts';
export { keysOfRun, marksCall } from './runs/run-keys.ts';
export { type RunTest, runTestSchema } from './runs/run-test-view.ts';
export { type RunUpdate, runUpdateSchema, viewRecord } from './runs/run-update.ts';
export {
  type Run,
  type RunSummary,
  runSchema,
  runSummarySchema,
  type Step,
  stepSchema,
  viewCompensation,
  viewRun,
  whyStranded,
} from './runs/run-view.ts';
export { POLL_MS, RunWatcher } from './runs/run-watcher.ts';
export { isSettled, Runs, type RunWorkflow, runWorkflowSchema, type WaitOptions } from './runs/runs.ts';
export { type ParentCall, parentOf, Signals } from './runs/signals.ts';
export { findMask, SecretGuard, SecretMask } from './secrets.ts';
export { HANDOFF, isBuiltInPlan, QUESTION, QUESTION_PLAN } from './skills/built-in-plans.ts';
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
export * from './threads/thread-view.ts';
export { adviseOnCrashes } from './tools/crash-advice.ts';
export {
  hidesOwnServer,
  parseRoute,
  placeholdersIn,
  routeKey,
  takesAnyMethod,
  takesBody,
  VERBS,
} from './tools/http-services.ts';
export { BRIEF_WAIT_MS, knownServersOf, type ListingOptions, LiveCatalog } from './tools/live-catalog.ts';
export { type Server, Servers, serverSchema, toolSchema } from './tools/servers.ts';
export { type Toolset, toolsetSchema } from './tools/toolset-view.ts';
export { cronTriggersOf, type NewSchedule } from './triggers/schedules.ts';
export { isStrongSecret, SECRET_RULE, signingKeyOf, standardSignature } from './triggers/signatures.ts';
export { waitAtMost, within } from './within.ts';
export { describeKind, wordIssue } from './word-issue.ts';
export {
  ConsentWaits,
  consentUrl,
  consentUrlOf,
  LINK_HOLDER,
  type LinkSigner,
  mayConsentAs,
  mayGiveShared,
  viewItemFor,
} from './work-items/consent-items.ts';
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
export {
  ITEM_STATUSES,
  type StoredRequest,
  viewItem,
  type WorkItem,
  workItemId,
  workItemSchema,
} from './work-items/item-view.ts';
export { schemaMismatchOf } from './work-items/typed-values.ts';
export { WorkItems } from './work-items/work-items.ts';
export { type CallableWorkflow, CallableWorkflows } from './workflows/callable-workflows.ts';
export { checkPrices, missingPrice, modelsNamed, unpricedModels } from './workflows/price-check.ts';
export { liveHead, type Precondition, type Publication, Registry } from './workflows/registry.ts';
export { isHostAllowed, webhookSecretsFor } from './workflows/trust.ts';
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
