import type { Usage } from '@belay/engine';
import type { Json, JsonObject } from '@belay/workflow-model';

export interface Conversation {
  readonly instructions: string | undefined;
  /** The earlier prompts of the same conversation, each with its replies. */
  readonly past?: readonly Pick<Conversation, 'prompt' | 'earlier'>[];
  readonly prompt: string;
  /** Each earlier reply as it was stored, with what its tool calls gave. */
  readonly earlier?: readonly { readonly messages: readonly Json[]; readonly results: readonly ToolResult[] }[];
  readonly tools?: readonly { readonly name: string; readonly description: string; readonly schema: JsonObject }[];
  /** This and `maxTokens` are dropped if the provider rejects them, so the caller checks the reply against both. */
  readonly jsonSchema?: JsonObject | undefined;
  readonly maxTokens?: number | undefined;
  /** Optional fields of a Chat Completions request, or of its messages, that this server has refused. */
  readonly rejectedFields?: readonly string[];
  /** If this is given, the reply is streamed to it. */
  readonly onText?: ((text: string) => void) | undefined;
}

export interface ToolResult {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  readonly isError: boolean;
}

/** The providers' finish reasons for "done" and "call these tools". */
export const WHOLE_REASONS: ReadonlySet<string> = new Set([
  'stop',
  'end_turn',
  'stop_sequence',
  'eos',
  'eos_token',
  'tool_calls',
  'tool_use',
  'function_call',
]);

export interface Reply {
  readonly kind: 'reply';
  readonly text: string;
  /** Arguments that are not JSON stay text. */
  readonly toolCalls: readonly { readonly id: string; readonly name: string; readonly arguments: Json }[];
  /** Whose token limit cut the reply short, or null if the reply is whole. */
  readonly cutBy: 'caller' | 'provider' | null;
  readonly usage: Usage;
  readonly messages: readonly Json[];
}
