import type { IncomingHttpHeaders } from 'node:http';
import type { ChatCompletionRequest, ChatMessage, FixtureResponse } from '@copilotkit/aimock';

/** A request as it came over HTTP. */
export interface WireRequest {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: Readonly<Record<string, unknown>>;
}

/** The same, read into one form whatever the provider. */
export interface ModelRequest extends WireRequest {
  readonly model: string;
  readonly instructions: string;
  /** The first user message. */
  readonly prompt: string;
  readonly messages: readonly ChatMessage[];
  readonly tools: readonly string[];
  /** The text of every tool result so far, oldest first. */
  readonly toolResults: readonly string[];
  /** Counts from 1 within a conversation. */
  readonly turn: number;
}

export interface ModelReply {
  readonly text?: string;
  /** Arguments given as text are sent as they are. */
  readonly toolCalls?: readonly { readonly name: string; readonly arguments?: object | string; readonly id?: string }[];
  /** Default: 10 in and 5 out. */
  readonly usage?: { readonly input: number; readonly output: number };
  /** In OpenAI's words, such as `length`. */
  readonly finishReason?: string;
  /** Answers with this status and `body`, in place of a model's reply. */
  readonly status?: number;
  readonly body?: object | string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sends half of the reply, then breaks the connection or ends the response as if all were well. */
  readonly cut?: 'break' | 'end';
  /** Sends half of the reply, and the rest once this settles. To hold all of it, await in the script. */
  readonly hold?: Promise<unknown>;
}

export type ModelScript = (request: ModelRequest) => string | ModelReply | Promise<string | ModelReply>;

export function readRequest(wire: WireRequest, { model, messages, tools = [] }: ChatCompletionRequest): ModelRequest {
  const textsOf = (...roles: string[]) =>
    messages
      .filter(({ role }) => roles.includes(role))
      .map(({ content }) =>
        Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : (content ?? ''),
      );
  const replies = messages.filter(({ role }, index) => role === 'assistant' && messages[index - 1]?.role !== role);
  return {
    ...wire,
    model,
    instructions: textsOf('system', 'developer').join('\n'),
    prompt: textsOf('user')[0] ?? '',
    messages,
    tools: tools.map((tool) => tool.function.name),
    toolResults: textsOf('tool'),
    turn: replies.length + 1,
  };
}

export function toFixture({ text, toolCalls = [], usage, finishReason }: ModelReply): FixtureResponse {
  const { input, output } = usage ?? { input: 10, output: 5 };
  const shared = {
    usage: {
      prompt_tokens: input,
      completion_tokens: output,
      input_tokens: input,
      output_tokens: output,
      promptTokenCount: input,
      candidatesTokenCount: output,
    },
    ...(finishReason && { finishReason }),
  };
  if (toolCalls.length === 0) return { ...shared, content: text ?? '' };
  const calls = toolCalls.map(({ arguments: args = {}, ...call }) => ({
    ...call,
    arguments: typeof args === 'string' ? args : JSON.stringify(args),
  }));
  return { ...shared, toolCalls: calls, ...(text && { content: text }) };
}
