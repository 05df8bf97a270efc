import type { Problems } from '@belay/platform';
import type {
  CallableWorkflows,
  Idempotency,
  Launcher,
  Mailboxes,
  Principal,
  Registry,
  Runs,
  WorkItem,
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
  /** The session id that an older Streamable HTTP client sent. It tells that client's request ids from another's. */
  readonly sessionId?: string | undefined;
  /** The client may ask what the server is, as it does when it connects. */
  readonly mayGreet?: boolean;
  /** Present at a toolset, whose caller needs no read scope. */
  readonly ownItems?: OwnItems | undefined;
}

/** The work items of the caller's own calls. */
export interface OwnItems {
  /** Refuses an item that the caller may not answer. */
  get(id: string): Promise<WorkItem>;
  /** For a run that is known to be the caller's. */
  open(runId: string): Promise<WorkItem[]>;
  /** Tells an MCP server that its question was refused. False if the item is not such a question. */
  refuse(id: string, action: 'decline' | 'cancel'): Promise<boolean>;
}

/** One kind of MCP server. The transports make one for each connection, in any revision. */
export type ServerFactory = (connection: Connection) => Server | Promise<Server>;
