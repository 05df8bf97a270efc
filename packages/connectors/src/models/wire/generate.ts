import { legalName } from '@belay/engine';
import type { Model } from '@belay/runtime';
import { isJsonList, type JsonObject } from '@belay/workflow-model';
import {
  APICallError,
  type AssistantModelMessage,
  assistantModelMessageSchema,
  type FinishReason,
  generateText,
  InvalidArgumentError,
  InvalidResponseDataError,
  JSONParseError,
  jsonSchema,
  type LanguageModel,
  type LanguageModelMiddleware,
  type ModelMessage,
  Output,
  StreamProviderError,
  streamText,
  type ToolSet,
  TypeValidationError,
  wrapLanguageModel,
} from 'ai';
import { z } from 'zod';
import { type Failure, failureIn } from '../../failure.ts';
import { plainJson } from '../../results/call-result.ts';
import type { Image } from '../media.ts';
import { tokenCount } from '../metering.ts';
import { ChatCompletion, speaksChatCompletions } from './chat-completions.ts';
import { type Conversation, type Reply, type Used, WHOLE_REASONS } from './conversation.ts';
import { exactArguments } from './exact-arguments.ts';
import type { Exchange } from './exchange.ts';
import { brokenOff, filtered, tooLong, unusable } from './explain-error.ts';
import { withCacheMarks } from './prompt-cache.ts';
import { anthropicSdkOptions, withOptions } from './provider-options.ts';
import { type ProviderTool, toolFor } from './provider-schemas.ts';
import { schemaModeOf } from './schema-mode.ts';

type ProviderOptions = NonNullable<ModelMessage['providerOptions']>;
type Options = Awaited<ReturnType<typeof optionsFor>>;

globalThis.AI_SDK_LOG_WARNINGS = false;

/** Makes one request through the AI SDK. The tools have no `execute`, so it stops at the first reply. */
export async function generate(
  model: Model,
  conversation: Conversation,
  exchange: Exchange,
  signal: AbortSignal,
): Promise<Reply | (Failure & Used)> {
  const { onText } = conversation;
  const chat = speaksChatCompletions(model) ? new ChatCompletion(model, conversation, exchange) : undefined;
  const tools = new Map(conversation.tools?.map((tool) => [tool.name, toolFor(model, tool)]));
  const options = await optionsFor(
    model,
    conversation,
    tools,
    finishing(model, conversation, (chat ?? exchange).fetch),
    signal,
  );
  let step: Awaited<ReturnType<typeof stream>>;
  try {
    step = onText && !chat ? await stream(options, onText) : (await generateText(options)).finalStep;
  } catch (error) {
    return explain(model, error, exchange);
  }
  const { finishReason, rawFinishReason: raw } = step;
  // The SDK's count of input holds the cached tokens, also for Anthropic, which reports them apart.
  const tokens = {
    input: tokenCount(step.usage.inputTokens),
    cacheRead: tokenCount(step.usage.inputTokenDetails.cacheReadTokens),
    cacheWrite: chat?.cacheWriteTokens ?? tokenCount(step.usage.inputTokenDetails.cacheWriteTokens),
    output: tokenCount(step.usage.outputTokens),
  };
  const usage = { input_tokens: tokens.input, output_tokens: tokens.output };
  const reported = { tokens, finishReason: finishReason.replace('-', '_') };
  const said = `(finish reason "${raw ?? finishReason}")`;
  if (finishReason === 'content-filter' || raw === 'sensitive') return { ...filtered(model, said), usage, reported };
  if (raw === 'model_context_window_exceeded') return { ...tooLong(model, said), usage, reported };
  if (exchange.hasFailed || (finishReason !== 'length' && !isWhole(finishReason, raw))) {
    const why = raw === undefined ? 'it ended with no finish reason' : `finish reason "${raw}"`;
    return { ...exchange.explain(new Error(why)), usage, reported };
  }
  const limiter = conversation.maxTokens === undefined ? 'provider' : 'caller';
  // The SDK adds its own error results for tool calls that it finds invalid. Those are dropped, because Belay gives
  // every call a result from its outcome.
  const messages = plainJson(step.response.messages.filter(({ role }) => role === 'assistant'));
  return {
    kind: 'reply',
    text: step.text,
    toolCalls: step.toolCalls.map((call) => ({
      id: call.toolCallId,
      name: call.toolName,
      arguments: tools.get(call.toolName)?.restore(plainJson(call.input)) ?? plainJson(call.input),
    })),
    cutBy: finishReason === 'length' ? limiter : null,
    usage,
    reported,
    messages: isJsonList(messages) ? messages.map((message) => chat?.withReasoning(message) ?? message) : [],
  };
}

/**
 * Whether the reply is complete. The provider's raw finish reason decides, because the SDK takes Anthropic's
 * `pause_turn` for "done", and any unknown reason beside a tool call for "call these tools". OpenAI's Responses API
 * gives a reason only for an incomplete reply.
 */
function isWhole(finishReason: FinishReason, raw: string | undefined): boolean {
  return raw === undefined
    ? finishReason === 'stop' || finishReason === 'tool-calls'
    : WHOLE_REASONS.has(raw.toLowerCase());
}

/** Adds to the body that the SDK wrote. Nothing that is added here is stored. */
function finishing(model: Model, { sampling, refuses }: Conversation, send: typeof fetch): typeof fetch {
  const caches = model.provider.type === 'anthropic' && !refuses?.includes('cache_marks');
  if (!caches && !sampling) return send;
  return (address, init) => {
    const written: JsonObject = typeof init?.body === 'string' ? JSON.parse(init.body) : {};
    const body = withOptions(model, sampling, written);
    return send(address, { ...init, body: JSON.stringify(caches ? withCacheMarks(body) : body) });
  };
}

async function optionsFor(
  model: Model,
  conversation: Conversation,
  tools: ReadonlyMap<string, ProviderTool>,
  fetch: typeof globalThis.fetch,
  abortSignal: AbortSignal,
) {
  const { instructions, maxTokens, sampling, refuses = [] } = conversation;
  const { temperature, top_p: topP, reasoning } = sampling ?? {};
  const { schema, isStrict = false } = schemaModeOf(model, conversation) ?? {};
  const { thinking, ...anthropic } = anthropicSdkOptions(model, sampling);
  const thinks = !refuses.includes('thinking');
  const toolSet: ToolSet = Object.fromEntries(
    [...tools].map(([name, tool]) => [name, { description: tool.description, inputSchema: jsonSchema(tool.schema) }]),
  );
  return {
    model: wrapLanguageModel({
      model: await languageModel(model, fetch, !refuses.includes('json_schema')),
      middleware: [distinctCallIds, exactArguments],
    }),
    messages: [...(conversation.past ?? []), conversation].flatMap((said) => messagesOf(model, said)),
    ...(instructions && { instructions }),
    ...(tools.size > 0 && { tools: toolSet }),
    ...(maxTokens !== undefined && { maxOutputTokens: maxTokens }),
    ...(temperature !== undefined && { temperature }),
    ...(topP !== undefined && { topP }),
    ...(reasoning && thinks && { reasoning }),
    // Not `Output.object`, which throws away the reply and its usage when it cannot parse it.
    output: { ...Output.text(), ...(schema && { responseFormat: Promise.resolve({ type: 'json', schema } as const) }) },
    providerOptions: {
      openai: { store: false, strictJsonSchema: isStrict },
      openaiCompatible: { strictJsonSchema: false },
      // The SDK's other way to a schema is a tool that the model is forced to call.
      anthropic: { ...anthropic, ...(thinking && thinks && { thinking }), structuredOutputMode: 'outputFormat' },
    } as ProviderOptions,
    maxRetries: 0,
    abortSignal,
    telemetry: { isEnabled: false },
    experimental_download: async (wanted: readonly unknown[]) => wanted.map(() => null),
  };
}

function messagesOf(
  model: Model,
  { prompt, images = [], earlier = [] }: Pick<Conversation, 'prompt' | 'images' | 'earlier'>,
): ModelMessage[] {
  const messages: ModelMessage[] = [{ role: 'user', content: images.length === 0 ? prompt : partsOf(prompt, images) }];
  // Chat Completions has only text in a tool's message, so the images follow in a user's.
  const isTextOnly = speaksChatCompletions(model);
  for (const turn of earlier) {
    messages.push(...turn.messages.map((message) => withLegalNames(assistantModelMessageSchema.parse(message))));
    if (turn.correction !== undefined) messages.push({ role: 'user', content: turn.correction });
    if (turn.results.length === 0) continue;
    messages.push({
      role: 'tool',
      content: turn.results.map(({ id, name, text, isError, images: shown = [] }) => ({
        type: 'tool-result',
        toolCallId: id,
        toolName: legalName(name),
        output:
          isTextOnly || shown.length === 0
            ? { type: isError ? 'error-text' : 'text', value: text }
            : { type: 'content', value: partsOf(text, shown) },
      })),
    });
    const following = turn.results.flatMap(({ id, name, images: shown = [] }) =>
      isTextOnly && shown.length > 0 ? partsOf(`[From the tool ${name}, call ${id}. Not from the user.]`, shown) : [],
    );
    if (following.length > 0) messages.push({ role: 'user', content: following });
  }
  return messages;
}

function partsOf(text: string, images: readonly Image[]) {
  const files = images.map(
    ({ mediaType, base64 }) => ({ type: 'file', mediaType, data: { type: 'data', data: base64 } }) as const,
  );
  return [{ type: 'text', text } as const, ...files];
}

function withLegalNames(message: AssistantModelMessage): AssistantModelMessage {
  if (typeof message.content === 'string') return message;
  const content = message.content.map((part) =>
    part.type === 'tool-call' ? { ...part, toolName: legalName(part.toolName) } : part,
  );
  return { ...message, content };
}

async function stream(options: Options, onText: (text: string) => void) {
  // Errors also arrive as parts. Without a handler, the SDK would print them.
  const result = streamText({ ...options, onError() {} });
  const errors: unknown[] = [];
  for await (const part of result.stream) {
    if (part.type === 'text-delta' && part.text !== '') onText(part.text);
    if (part.type === 'error') errors.push(part.error);
  }
  if (errors.length > 0) throw errors[0];
  return result.finalStep;
}

/** A provider may also report an error after it has answered 200. */
function explain(model: Model, error: unknown, exchange: Exchange): Failure {
  if (exchange.hasFailed || failureIn(error)) return exchange.explain(error);
  if (StreamProviderError.isInstance(error)) {
    const { statusCode: status = 500, message: reason, type, code } = error;
    return exchange.explainAnswer({ status, reason, text: JSON.stringify({ type, code, reason }) });
  }
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 400) {
    const { statusCode: status, message: reason, responseBody = '' } = error;
    return exchange.explainAnswer({ status, reason, text: `${reason} ${responseBody}` });
  }
  if (InvalidArgumentError.isInstance(error)) {
    const message = `The provider_options for "${model.provider.name}" have a value of the wrong form. Check "thinking" and "effort" against the provider's reference.`;
    return { kind: 'refused', code: 'bad_provider_options', message };
  }
  const cause = APICallError.isInstance(error) ? (error.cause ?? error) : error;
  if (JSONParseError.isInstance(cause)) return brokenOff(model, 'its JSON is cut short or malformed');
  if (TypeValidationError.isInstance(cause)) {
    const field = cause.cause instanceof z.core.$ZodError ? z.core.toDotPath(deepestPath(cause.cause.issues)) : '';
    return unusable(model, field === '' ? 'it has another form than this API' : `"${field}" is missing or not valid`);
  }
  if (InvalidResponseDataError.isInstance(cause)) return brokenOff(model, 'a part of it is missing');
  // The SDK has tripped over something that it took for granted.
  if (cause instanceof TypeError) return unusable(model, 'a part that this API requires is missing');
  if (cause instanceof Error && cause.message.includes('normalized Anthropic stream error'))
    return unusable(model, 'its first event has another form than this API');
  return exchange.explain(error);
}

/** Of the forms that a value may have, the one that fitted furthest is most likely the one that was meant. */
function deepestPath([issue]: readonly z.core.$ZodIssue[]): PropertyKey[] {
  const inner = issue?.code === 'invalid_union' ? issue.errors.map(deepestPath) : [];
  return [...(issue?.path ?? []), ...(inner.toSorted((a, b) => b.length - a.length)[0] ?? [])];
}

/**
 * Some servers give all the calls of a reply one id. `generateText` looks calls up by id, so it would give each of
 * them the first one's arguments, and that call would be made several times.
 */
const distinctCallIds: LanguageModelMiddleware = {
  async wrapGenerate({ doGenerate }) {
    const result = await doGenerate();
    const taken = new Set<string>();
    const content = result.content.map((part) => {
      if (part.type !== 'tool-call') return part;
      let { toolCallId } = part;
      while (taken.has(toolCallId)) toolCallId += `_${taken.size}`;
      taken.add(toolCallId);
      return { ...part, toolCallId };
    });
    return { ...result, content };
  },
};

/** Loads only the SDK of the provider in use. */
async function languageModel(
  { provider, id }: Model,
  fetch: typeof globalThis.fetch,
  hasSchemaMode: boolean,
): Promise<Exclude<LanguageModel, string>> {
  const options = { baseURL: provider.baseUrl, apiKey: provider.apiKey ?? 'none', fetch };
  switch (provider.type) {
    case 'openai': {
      const openai = (await import('@ai-sdk/openai')).createOpenAI(options);
      return provider.usesResponses ? openai.responses(id) : openai.chat(id);
    }
    case 'anthropic':
      return (await import('@ai-sdk/anthropic')).createAnthropic(options)(id);
    case 'google':
      // The id goes into the URL's path, and a submitted workflow may choose it.
      return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(
        encodeURIComponent(id.toWellFormed().replace(/^models\//, '')),
      );
    case 'openai-compatible':
    case 'zai': {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
      // Z.AI has only the mode that asks for any JSON object.
      const supportsStructuredOutputs = hasSchemaMode && provider.type !== 'zai';
      return createOpenAICompatible({ ...options, name: 'openaiCompatible', supportsStructuredOutputs })(id);
    }
  }
}
