export type { RunStatus } from '@belay/engine';
export type {
  AgentListing,
  AuditEntry,
  CreatedKey,
  Execution,
  Grant,
  Key,
  KeyRequest,
  LaunchedRun,
  Login,
  Logout,
  PolicyCheck,
  PolicyList,
  PolicyQuestion,
  PublishedWorkflow,
  Revision,
  Run,
  RunSummary,
  RunTest,
  RunUpdate,
  RunWorkflow,
  Server,
  Step,
  Thread,
  ThreadSummary,
  ToolDescription,
  Toolset,
  Workflow,
  WorkflowSummary,
  WorkItem,
} from '@belay/runtime';
export { httpSettings, keyCommand, stdioSettings } from './assistant-settings.ts';
export * from './client.ts';
export type { FollowOptions } from './follow-run.ts';
export { ApiError, type ClientOptions, type RequestOptions } from './transport.ts';
