import type { Usage } from '@belay/engine';
import type { TokenCounts } from '@belay/runtime';
import type { Json, JsonObject, Sampling } from '@belay/workflow-model';
import type { Image } from '../media.ts';

export interface Conversation {
  readonly instructions: string | undefined;
  /** The earlier prompts of the same conversation, each with its replies. */
  readonly past?: readonly Pick<Conversation, 'prompt' | 'images' | 'earlier'>[];
  readonly prompt: string;
  /** The images that the prompt's notes refer to. */
  readonly images?: readonly Image[] | undefined;
  /** Each earlier reply as it was stored, with what its tool calls gave. */
  readonly earlier?: readonly {
    /** The model that wrote it, as `provider/model`. */
    readonly model?: string;
    readonly messages: readonly Json[];
    readonly results: readonly ToolResult[];
    /** Follows the reply as a user's message, and says why its answer was not taken. */
    readonly correction?: string | undefined;
  }[];
  readonly tools?: readonly { readonly name: string; readonly description: string; readonly schema: JsonObject }[];
  /** This and `maxTokens` are dropped if the provider rejects them, so the caller checks the reply against both. */
  readonly jsonSchema?: JsonObject | undefined;
  readonly maxTokens?: number | undefined;
  readonly sampling?: Sampling | null | undefined;
  /** What this provider has refused, so that the request is made in a plainer way. */
  readonly refuses?: readonly Refused[];
  /** Optional fields of a Chat Completions request, or of its messages, that this server has refused. */
  readonly rejectedFields?: readonly string[];
  /** If this is given, the reply is streamed to it. */
  readonly onText?: ((text: string) => void) | undefined;
}

export type Refused = 'images' | 'signatures' | 'thinking' | 'json_schema' | 'cache_marks' | 'no_reasoning_content';

export interface ToolResult {
  readonly id: string;
  readonly name: string;
  readonly text: string;
  readonly isError: boolean;
  readonly images?: readonly Image[] | undefined;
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

/** What a provider said of a request, whether or not it failed. */
export interface Used {
  readonly usage?: Usage;
  readonly reported?: { readonly tokens: TokenCounts; readonly finishReason: string };
}

export interface Reply extends Used {
  readonly kind: 'reply';
  readonly text: string;
  /** Arguments that are not JSON stay text. */
  readonly toolCalls: readonly { readonly id: string; readonly name: string; readonly arguments: Json }[];
  /** Whose token limit cut the reply short, or null if the reply is whole. */
  readonly cutBy: 'caller' | 'provider' | null;
  readonly usage: Usage;
  readonly messages: readonly Json[];
}
