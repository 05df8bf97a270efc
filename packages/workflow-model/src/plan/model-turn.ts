import type { Json, JsonObject } from '../values/json.ts';
import type { ApprovalRule } from './approval-rule.ts';
import type { Sampling } from './sampling.ts';
import type { Shortening } from './shortening.ts';

// Type aliases rather than interfaces, so that they count as JSON. Plans and journals store these shapes.

/** The arguments of a `model` call: one turn of a conversation. */
export type TurnRequest = {
  /** As the workflow names it. Null is the default model. In a list, each takes over from the one before. */
  readonly model: string | readonly string[] | null;
  readonly sampling?: Sampling | null;
  /** The id of the agent that speaks, for traces. */
  readonly agent?: string;
  readonly instructions: string | null;
  /** In a chat: the messages before `prompt`, each with the turns that answered it. */
  readonly past?: readonly { readonly prompt: string; readonly history: TurnHistory }[];
  /** Stands for a thread's earlier messages, which the worker reads into `past`. A journal never holds them. */
  readonly thread?: ThreadPosition | null;
  readonly prompt: string;
  readonly tools: readonly AgentTool[];
  /** What the final answer must fit. */
  readonly output_schema: JsonObject | null;
  /** Null leaves it to `limits.agent_turns`. */
  readonly max_turns: number | null;
  /** The most that the model may write, over all turns. */
  readonly max_tokens: number | null;
  readonly stream: boolean;
  readonly history: TurnHistory;
  /** Without it, the plan cannot shorten the conversation, and one that is too long fails. */
  readonly context?: Shortening;
  /** How many messages come before `past`. They are left out because `context` has summarised them. */
  readonly past_skipped?: number;
  /** Asks for the summary that `context` is waiting for, in place of a turn. */
  readonly summarise?: true;
};

/** The earlier turns, each with the outcomes of its tool calls in their order. */
export type TurnHistory = readonly { readonly turn: TurnResult; readonly outcomes: readonly ToolOutcome[] }[];

/** A thread as it was after `position` entries. `version` tells it from one that was deleted and has grown as long again. */
export type ThreadPosition = { readonly id: string; readonly position: number; readonly version: string };

/** What one step adds to a thread: an agent's conversation, or an exchange with an A2A agent. */
export type ThreadEntry =
  | {
      readonly agent: string;
      readonly prompt: string;
      readonly history: TurnHistory;
      /** The fields of the thread's `Shortening` that the step changed. */
      readonly compaction: Shortening;
    }
  | { readonly peer: string; readonly sent: JsonObject; readonly result: Json };

export type AgentTool =
  /** One of the workflow's `tools`. */
  | {
      readonly kind: 'service';
      readonly name: string;
      readonly description: string;
      readonly schema: JsonObject;
      readonly service: string;
      readonly method: string;
      readonly requires_approval: boolean;
      readonly approvals?: readonly ApprovalRule[];
    }
  /** A tool of an MCP server, or with null all of them. */
  | { readonly kind: 'mcp'; readonly server: string; readonly tool: string | null }
  /** One of the settings' A2A agents. */
  | { readonly kind: 'a2a'; readonly agent: string }
  /** Another of the workflow's agents, as `ask_<agent>`. Its route is `agent:<agent>`. */
  | { readonly kind: 'agent'; readonly agent: string; readonly description: string }
  /** A registered workflow, as `run_<workflow>`. Its route is `workflow:<workflow>`. */
  | { readonly kind: 'workflow'; readonly workflow: string }
  /** The plan itself decides what a call does, by its `route`. */
  | {
      readonly kind: 'routed';
      readonly name: string;
      readonly description: string;
      readonly schema: JsonObject;
      /** Its server lacked a consent when the plan was made, so each turn asks for its description and schema. */
      readonly unlisted?: { readonly server: string; readonly tool: string; readonly notes: readonly string[] };
    }
  /** `transfer_to_<agent>`. It calls nothing. */
  | { readonly kind: 'transfer'; readonly agent: string; readonly description: string };

export type ToolOutcome = ({ readonly value: Json } | { readonly error: string }) & {
  /** What the call was made with, if an approver edited the model's arguments. */
  readonly edited_arguments?: JsonObject;
};

export type TurnResult = {
  readonly model: string;
  readonly text: string;
  /** The final answer: the text, or under an output schema the value that it holds. Null while tools are called. */
  readonly answer: Json;
  readonly tool_calls: readonly ToolCall[];
  /** Why the conversation cannot go on, such as a cap that is reached. None of its tool calls is then made. */
  readonly failure: { readonly code: string; readonly message: string } | null;
  readonly output_tokens: number;
  /** The reply in the AI SDK's own form, which later turns send back. */
  readonly messages: readonly Json[];
  /** Beside the failure `invalid_output`: what the model is told, if it may answer again. */
  readonly correction?: string;
  /** The fields of the request's `context` that have changed. */
  readonly context?: Shortening;
  /** Which results were newly dropped or cut, for the history. */
  readonly dropped?: string;
  /** Why the turn is still to be taken. Such a result, like a summary's, is no part of the conversation. */
  readonly postponed?: string;
};

/** Exactly one of `choice`, `route`, `transfer_to` and `problem` is given. */
export type ToolCall = {
  readonly id: string;
  /** As the model knows it. */
  readonly name: string;
  readonly arguments: Json;
  readonly choice: CallChoice | null;
  /** The name of a `routed` tool, as the plan gave it, or the route of a sub-agent or a workflow. */
  readonly route?: string;
  readonly transfer_to: string | null;
  /** Why the call cannot be made, for the model to read: no such tool, or arguments that do not fit. */
  readonly problem: string | null;
};

/** What a `chosen` target evaluates to. Whatever the settings say about the tool still holds. */
export type CallChoice = { readonly requires_approval: boolean; readonly approvals?: readonly ApprovalRule[] } & (
  | { readonly kind: 'tool'; readonly server: string; readonly tool: string }
  | { readonly kind: 'service'; readonly service: string; readonly method: string; readonly input_schema?: JsonObject }
  | { readonly kind: 'a2a' | 'handoff'; readonly agent: string }
);
