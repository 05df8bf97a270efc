export type {
  CreatedKey,
  Execution,
  Key,
  KeyRequest,
  PublishedWorkflow,
  Revision,
  Run,
  RunStatus,
  RunSummary,
  RunUpdate,
  Server,
  Step,
  ToolDescription,
  Workflow,
  WorkflowSummary,
  WorkItem,
} from '@belay/runtime';
export * from './client.ts';
export type { FollowOptions } from './follow-run.ts';
export { ApiError, type ClientOptions, type RequestOptions } from './transport.ts';
