import type { Json, JsonObject } from '../values/json.ts';
import type { ApprovalRule } from './approval-rule.ts';
import type { Expression } from './expression.ts';

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export type Block =
  FlowBlock | GraphBlock | EachBlock | CallBlock | WaitBlock | EventBlock | ThreadBlock | SetBlock | EndBlock;

interface BlockBase {
  /** This block's part of an activation's path. Unique among its siblings; empty only for a root or a loop's body. */
  readonly id: string;
  /**
   * The step id under which the run's history shows the block. A block without one is not shown. The parts of a
   * step, such as an agent's turns, have its id and a longer path.
   */
  readonly step?: string;
  /** For a block that the history does not show: the step that its failures are reported under. */
  readonly blame?: string;
  /**
   * Inside a graph with `permits`. With `one`, the block starts once it has a permit, and keeps it to its end.
   * With `all` it starts at once, and no permit is given out until it ends.
   */
  readonly permit?: 'one' | 'all';
  /** The variable that receives the block's result. */
  readonly output?: string;
  /** A result that does not fit this JSON Schema is a failure with the code `invalid_output`. */
  readonly outputSchema?: JsonObject;
  readonly position?: Position;
}

/**
 * Runs one node at a time, starting at the first and following its transitions. Its result is that of the last node to
 * run.
 */
export interface FlowBlock extends BlockBase {
  readonly kind: 'flow';
  readonly nodes: readonly FlowNode[];
  /** Variables that exist only inside the flow, with their first values. */
  readonly locals?: readonly (readonly [variable: string, value: Expression])[];
  /** What the history shows as the step's input. */
  readonly shown?: Expression;
  /** Makes the flow's result a list of this node's results, one per visit. */
  readonly collect?: number;
  /** Works out the flow's result as it ends, from its variables and from what the result would have been. */
  readonly result?: Expression;
  /** If a `thread` node has given the flow a thread: the `ThreadEntry` that is added to it when the flow succeeds. */
  readonly threadEntry?: Expression;
}

export interface FlowNode {
  readonly block: Block;
  /** The first transition whose guard holds is taken. With none, the flow ends. */
  readonly next: readonly Transition[];
  /** The first handler that matches a failure takes it. With none, the flow fails. */
  readonly onError?: readonly ErrorHandler[];
  /** Where to go when an `end` block inside the node leaves with a label. Other labels go on outwards. */
  readonly onLeave?: readonly { readonly label: string; readonly to: number | null }[];
}

export interface Transition {
  readonly when?: Expression;
  /** An index into the flow's nodes, or null to end the flow. */
  readonly to: number | null;
}

export interface ErrorHandler {
  /** Only failures with this code. */
  readonly code?: string;
  /** Any failure but one with this code or one of these, or a spent budget. */
  readonly except?: string | readonly string[];
  /** Receives `{step, message, class}`. */
  readonly variable?: string;
  readonly to: number | null;
}

/** Acyclic and concurrent. Each node writes to private variables, which merge in declared order at the end. */
export interface GraphBlock extends BlockBase {
  readonly kind: 'graph';
  readonly nodes: readonly GraphNode[];
  /** The most nodes that run at once. */
  readonly limit?: number;
  /** How many blocks with a `permit` run at once, at any depth. */
  readonly permits?: number;
  /** The nodes write to the variables around the graph, and see each other's writes. */
  readonly shared?: true;
  /** Once this many nodes have succeeded, the rest are cancelled. Without it, all must succeed. */
  readonly quorum?: number;
  /** The nodes' results by id, or in order with null for each that did not succeed. */
  readonly collect: 'map' | 'list';
}

export interface GraphNode {
  readonly block: Block;
  /** Distinct indexes of the nodes that must succeed first. */
  readonly needs: readonly number[];
  /** If this holds as the graph starts, the node waits for all before it and holds back all after it. */
  readonly alone?: Expression;
}

/** Runs its body once per item. Its result lists the rounds' results. */
export interface EachBlock extends BlockBase {
  readonly kind: 'each';
  readonly over: Expression;
  readonly as: string;
  readonly indexAs: string;
  /** A longer list is a failure. */
  readonly max: number;
  /** With 1, each round sees what earlier ones wrote. With more, rounds write to private variables. */
  readonly concurrency: number;
  readonly body: Block;
}

export interface CallBlock extends BlockBase {
  readonly kind: 'call';
  readonly step: string;
  /** A `chosen` target is worked out when the call starts, and must give a `CallChoice`. */
  readonly target: CallTarget | { readonly kind: 'chosen'; readonly choice: Expression };
  /** What the history shows as the step's input, where the arguments would repeat all that came before. */
  readonly shown?: Expression;
  /** The variable that receives the arguments as an approver edited them. Without an edit it is left as it is. */
  readonly editsTo?: string;
  /** It is a node of a flow that may hold a thread, and continues that conversation. */
  readonly onThread?: true;
  /** A model asks for it, as it does for a `chosen` tool, though its target is fixed. */
  readonly byModel?: true;
  /** Must give an object. */
  readonly arguments: Expression;
  readonly options: CallOptions;
  /** The call that undoes this one if the run does not complete. It also sees the variables `args` and `result`. */
  readonly compensate?: CallBlock;
  /**
   * Where the server, the tool and the arguments are written, so that a later check can point at them without the
   * document.
   */
  readonly sites?: Readonly<Record<'server' | 'tool' | 'arguments', Position & { readonly path: string }>>;
}

export type CallTarget =
  | { readonly kind: 'tool'; readonly server: string; readonly tool: string; readonly dangerous?: true }
  /**
   * Finds a guide's tools. It takes `{names}`, and gives `{server, tool, input_schema}` for each name. It calls no
   * tool.
   */
  | { readonly kind: 'tool_lookup' }
  /** Through `services` in the settings, else the MCP server of that name. */
  | { readonly kind: 'service'; readonly service: string; readonly method: string }
  /** A child run of a registered workflow, at its current revision. The arguments are its input. */
  | {
      readonly kind: 'workflow';
      readonly workflow: string;
      readonly job?: string;
      /**
       * Set by the engine, for a run that undoes a child which has completed. With `steps` it makes that child's
       * compensations. With `key` the child is undone already, and the run only takes over its idempotency key.
       */
      readonly undo?: 'steps' | 'key';
      /** Set by the engine, for the call that starts no child, but holds the run itself until its policies let it start. */
      readonly start?: true;
    }
  /** Full-text search in the workspace, with the arguments `query`, `files` and `max_results`. */
  | { readonly kind: 'search' }
  /** A task on one of the settings' A2A agents, with the arguments `skill`, `input` and `message`. */
  | {
      readonly kind: 'a2a';
      readonly agent: string;
      /** A caller's own task, passed on. It also takes `parts`, `metadata` and `context_id`, and gives the whole task. */
      readonly relay?: true;
    }
  /**
   * Like `a2a`, but sent with a signed token, and with `from` or `work_item` as a further argument. A failure is
   * escalated to a person.
   */
  | { readonly kind: 'handoff'; readonly agent: string }
  /** One model turn. The arguments are a `TurnRequest`, and the result a `TurnResult`. */
  | { readonly kind: 'model' }
  /** One of the agent's own skills, with the arguments `input` and `by`. No document compiles to it. */
  | { readonly kind: 'skill'; readonly skill: string }
  /**
   * Asks the moderation service about `{input}`. It gives `{flagged, categories}`, with the names of the categories
   * that apply.
   */
  | { readonly kind: 'moderation' };

/** Only what the author wrote. The engine and the settings hold the defaults. */
export interface CallOptions {
  readonly timeoutMs?: number;
  readonly retries?: number;
  readonly retryDelayMs?: number;
  readonly retryBackoff?: number;
  readonly repeatable?: boolean;
  readonly onUnknown?: 'wait' | 'fail';
  readonly requiresApproval?: boolean;
  readonly approvals?: readonly ApprovalRule[];
  /** Marks a `chosen` tool as dangerous, in the history and in approvals. */
  readonly dangerous?: true;
  /** `site` is where the probe's tool is written. */
  readonly reconcile?: ReconcileRule & { readonly site?: Position & { readonly path: string } };
}

/** How to find out whether a call had its effect. Its expressions are as written, and see `args`, `key` and `result`. */
export interface ReconcileRule {
  /** The probe's service or server. By default it is the call's own. */
  readonly server?: string;
  readonly tool: string;
  readonly arguments: Json;
  readonly happened: string;
  readonly result?: Json;
  readonly retryAfterMs?: number;
}

/**
 * Waits for a work item, a time, or whichever comes first. An answer is the block's result.
 * Time alone gives null; time that runs out on a work item is a failure with the code `timed_out`.
 */
export interface WaitBlock extends BlockBase {
  readonly kind: 'wait';
  readonly step: string;
  readonly item?: WaitItem;
  /** A duration from now. */
  readonly after?: Expression;
  /** A moment, as ISO 8601 text. */
  readonly until?: Expression;
}

/** Waits for an event from outside, whose data is its result. Time that runs out is a failure with the code `timed_out`. */
export interface EventBlock extends BlockBase {
  readonly kind: 'event';
  readonly step: string;
  readonly name: Expression;
  /** Without it, any event of the name will do. */
  readonly key?: Expression;
  /** A duration from now. */
  readonly after?: Expression;
}

/**
 * Waits in line for a thread, which the flow around it then holds to its end. Its result says where the thread stands,
 * or is null if the name is.
 */
export interface ThreadBlock extends BlockBase {
  readonly kind: 'thread';
  readonly step: string;
  readonly name: Expression;
}

export interface WaitItem {
  readonly kind: 'approval' | 'input';
  readonly prompt: Expression;
  readonly data?: Expression;
  readonly schema?: JsonObject;
  /** Gives the schema, where only the run can know it. */
  readonly computedSchema?: Expression;
  /** Gives the names or roles of the keys that may answer. */
  readonly approvers?: Expression;
  /** What an approval asks for. `approvers` above narrows each of them. */
  readonly approvals?: readonly ApprovalRule[];
}

export interface SetBlock extends BlockBase {
  readonly kind: 'set';
  /** In order: later ones see earlier ones. */
  readonly assignments: readonly (readonly [variable: string, value: Expression])[];
  /** Goes into the run's history, if the block is shown there. */
  readonly warning?: string;
  /** Evaluated after the assignments. Without it, the result is an object of what was assigned. */
  readonly result?: Expression;
}

/** Completes the whole run with a value, jumps out of the blocks around it, or fails as any other block may. */
export interface EndBlock extends BlockBase {
  readonly kind: 'end';
  readonly outcome:
    | { readonly kind: 'value'; readonly value: Expression }
    /** Ends the blocks around it, up to the flow node that takes the label. No error handler sees it. */
    | { readonly kind: 'leave'; readonly label: string }
    /** `step` is the step to report the failure under, for a hidden block that fails on behalf of a sibling. */
    | {
        readonly kind: 'failure';
        readonly code: string;
        readonly message: Expression;
        readonly step?: string;
        /** A call may have had its effect. */
        readonly isUncertain?: true;
      };
}
