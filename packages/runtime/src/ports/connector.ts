import {
  type CallOutcome,
  type CallPolicy,
  type HttpRoute,
  type Origin,
  type Question,
  type RemoteOutcome,
} from '@belay/engine';
import type { CallTarget, EnvSlot, Json, JsonObject, Plan } from '@belay/workflow-model';
import type { ClaimedRun } from './journal-store.ts';
import type { ModelMeter } from './model-meter.ts';

/** The run on whose behalf a call is made. */
export interface CallingRun {
  readonly runId: string;
  readonly namespace: string;
  readonly plan: Plan;
  /** The run's row. Present on the worker that drives the run, and absent on a pool's worker. */
  readonly claimed?: ClaimedRun;
  /** Whose OAuth grants it uses. It is given where `claimed`, which also says so, is not. */
  readonly user?: string | undefined;
  /** Present while a worker drives the run. The run's own connections belong to this very object, until `release`. */
  readonly connections?: RunConnections;
  /** True on a pool's worker, which calls a pooled server itself. Any other worker hands the call to the pool. */
  readonly isPoolWorker?: boolean;
}

export interface RunConnections {
  /** If the run had a connection of its own to the server and no longer has it: why, as a sentence. */
  whyLost(server: string): string | undefined;
}

/** Makes calls. Failures are outcomes: nothing here rejects. */
export abstract class Connector {
  /**
   * Finds missing setup that is sure to fail one of the run's calls, such as a variable that is not set. It is called
   * before the first step.
   */
  abstract missingSetup(caller: CallingRun): { readonly code: string; readonly message: string } | undefined;
  /**
   * Does everything that can be done before a call's intent is recorded, such as starting the server and reading its
   * annotations. It has no outside effect, so a crash during it causes no unknown outcome.
   */
  abstract prepare(target: CallTarget, caller: CallingRun, signal: AbortSignal): Promise<PreparedCall | Unprepared>;
  /** The routes of an HTTP service's OpenAPI operations, by name. Undefined while its document cannot be read. */
  routesOf?(server: string): Promise<ReadonlyMap<string, HttpRoute> | undefined>;

  /** Closes the caller's own connections, and resolves once their processes are gone. */
  abstract release(caller: CallingRun): Promise<void>;
}

export type Unprepared = Extract<CallOutcome, { kind: 'not_sent' | 'refused' }>;

export interface ToolSchemas {
  readonly inputSchema?: JsonObject | undefined;
  readonly outputSchema?: JsonObject | undefined;
  /** The arguments that Belay fills in itself. */
  readonly suppliedArguments?: readonly string[] | undefined;
}

export interface PreparedCall {
  readonly kind: 'prepared';
  readonly policy: CallPolicy;
  /** The tool's input and output schemas, if it declares them. */
  readonly schemas?: ToolSchemas;
  /** The arguments as the receiver will have them, if it adds to them: a child's input gets its defaults. */
  finalArguments?(given: JsonObject): JsonObject;
  /** In place of `schemas`, for a pooled tool, whose schemas may have to come from another worker. */
  readSchemas?(): Promise<ToolSchemas | undefined>;
  /** Asks the server again whether `policy.annotatedSafe` holds, since it may have withdrawn an annotation unannounced. */
  isStillAnnotatedSafe?(): Promise<boolean | Unprepared>;
  /** Sends the call once, and again only if its OAuth token was turned down. A prepared call may also be dropped unsent. */
  send(request: CallRequest): Promise<CallOutcome>;
  /** Cancels the remote task that `state`, from a `pending` outcome, identifies, and says how it ended. */
  cancel?(state: Json): Promise<RemoteOutcome>;
}

export interface CallRequest {
  readonly arguments: JsonObject;
  /** Where `arguments` were filled from the environment. They are emptied again before they go to another worker. */
  readonly envSlots?: readonly EnvSlot[];
  readonly idempotencyKey: string;
  /** The W3C trace context to pass to the callee. Absent while tracing is off. */
  readonly traceparent?: string | undefined;
  /** The activation's path, and how many of the step's own retries came before. */
  readonly path: string;
  readonly round: number;
  /** In a retry: the activation of an earlier run that this call goes on from. */
  readonly origin?: Origin | undefined;
  /** Past it, the outcome is `timed_out`. */
  readonly timeoutMs: number;
  /** Once it fires, the other side is told to stop, and the outcome is `interrupted`. */
  readonly signal: AbortSignal;
  /**
   * Whether the sender still holds its lease. Ask just before the request is written, after any wait for a connection.
   * If not, write nothing: the outcome is `not_sent`.
   */
  readonly mayWrite?: (() => boolean) | undefined;
  /** Asks for an MCP server's reply as it came, in the outcome's `whole`. */
  readonly wantsWhole?: boolean;
  readonly meter?: ModelMeter | undefined;
  /** For an A2A call on a thread: the contextId to send, if there is one yet, and where to report the agent's. */
  readonly remoteContext?: { readonly id: string | undefined; keep(id: string): void } | undefined;
  readonly onProgress: (progress: CallProgress) => void;
  /** A model's text as it is written. It is shown live, and never recorded. */
  readonly onText: (text: string) => void;
  /** Present when the call goes on from a `question` or a `pending` outcome. */
  readonly resume?: { readonly state: Json; readonly answer: Json } | undefined;
  /**
   * Asks a person a question from a server that keeps the call open meanwhile. Resolves with an answer that fits the
   * schema, or never if the call ends first. The wait does not count against `timeoutMs`.
   */
  ask(question: Question): Promise<Json>;
}

/** The only field of an answer by which a toolset's caller refuses a server's question: `decline` or `cancel`. */
export const REFUSAL_FIELD = 'belay/action';

export interface CallProgress {
  readonly progress: number;
  readonly total?: number;
  readonly message?: string;
}
