import type { Problems } from '@belay/platform';
import type {
  CallableWorkflows,
  Idempotency,
  Launcher,
  Mailboxes,
  Principal,
  Registry,
  Runs,
  WorkItems,
} from '@belay/runtime';
import type { Settings } from '@belay/settings';
import type { Server } from '@modelcontextprotocol/server';

export interface UseCases {
  readonly settings: Settings;
  readonly problems: Problems;
  readonly mailboxes: Mailboxes;
  readonly idempotency: Idempotency;
  readonly launcher: Launcher;
  readonly callables: CallableWorkflows;
  readonly registry: Registry;
  readonly runs: Runs;
  readonly workItems: WorkItems;
}

/** One caller, for one HTTP request or one HTTP+SSE stream. Nothing outlives it in memory. */
export interface Connection extends UseCases {
  readonly principal: Principal;
  /** How long a call may go unanswered. */
  readonly waitMs: number;
  /** Fires when the client leaves, its key is revoked or the gateway stops. */
  readonly signal: AbortSignal;
  /** Whether an older Streamable HTTP client said, when it initialized, that it can show its user a form. */
  readonly declaredForms: boolean;
}

/** One kind of MCP server. The transports make one for each connection, in any revision. */
export type ServerFactory = (connection: Connection) => Server | Promise<Server>;
