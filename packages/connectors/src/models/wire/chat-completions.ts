// Many servers offer OpenAI's Chat Completions API, and each departs from it in its own way. So the SDK only writes the
// request. Belay reads the answer, streamed or whole, and hands the SDK one whole answer in OpenAI's exact form.
import type { Model } from '@belay/runtime';
import { isJsonList, isJsonObject, type Json, type JsonObject, parseJson } from '@belay/workflow-model';
import { FailureError } from '../../failure.ts';
import { plainObject } from '../../results/call-result.ts';
import { ChatAnswer, type Reasoning } from './chat-answer.ts';
import type { Conversation } from './conversation.ts';
import type { Exchange } from './exchange.ts';
import { brokenOff, errorIn, unusable } from './explain-error.ts';

export function speaksChatCompletions({ provider: { type, usesResponses } }: Model): boolean {
  return type === 'openai' ? !usesResponses : type === 'openai-compatible' || type === 'zai';
}

/** One request and its answer. */
export class ChatCompletion {
  readonly #model: Model;
  readonly #conversation: Conversation;
  readonly #exchange: Exchange;
  #reasoning: Reasoning | undefined;
  cacheWriteTokens = 0;

  constructor(model: Model, conversation: Conversation, exchange: Exchange) {
    this.#model = model;
    this.#conversation = conversation;
    this.#exchange = exchange;
  }

  readonly fetch = async (address: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const { tools = [], onText } = this.#conversation;
    const written: JsonObject = typeof init.body === 'string' ? JSON.parse(init.body) : {};
    const body = JSON.stringify(this.#request(written));
    const answer = new ChatAnswer(this.#model, new Set(tools.map(({ name }) => name)), onText);
    for await (const event of readEvents(this.#model, this.#exchange.read(address, { ...init, body }))) {
      if (event === DONE) {
        answer.close();
        break;
      }
      const error = errorIn(event.value);
      if (error) throw new FailureError(this.#exchange.explainAnswer(error));
      answer.add(event.value, event.isStreamed);
    }
    const { completion, reasoning } = answer.finish();
    this.#reasoning = reasoning;
    this.cacheWriteTokens = answer.cacheWriteTokens;
    return Response.json(completion);
  };

  /** The reply as it is stored: with the model's reasoning, which the provider wants back in the next turn. */
  withReasoning(message: Json): Json {
    if (!isJsonObject(message) || this.#reasoning === undefined) return message;
    return { ...message, providerOptions: { belay: { provider: this.#model.provider.name, ...this.#reasoning } } };
  }

  #request(written: JsonObject): JsonObject {
    const { past = [], onText, rejectedFields = [], refuses = [] } = this.#conversation;
    const without = (object: JsonObject) =>
      Object.fromEntries(Object.entries(object).filter(([field]) => !rejectedFields.includes(field)));
    // The SDK writes one assistant message for each stored one, in the same order.
    const stored = [...past, this.#conversation].flatMap(({ earlier = [] }) =>
      earlier.flatMap((turn) => turn.messages),
    );
    const filler: JsonObject = refuses.includes('no_reasoning_content') ? { reasoning_content: '' } : {};
    const replies = objectsIn(written.messages).map((message) => {
      if (message.role !== 'assistant') return message;
      const kept = plainObject(plainObject(plainObject(stored.shift()).providerOptions).belay);
      // A conversation may move to another provider, which would refuse these fields or their signatures.
      if (kept.provider !== this.#model.provider.name) return without({ ...filler, ...message });
      const ofCalls = objectsIn(kept.calls);
      const calls = objectsIn(message.tool_calls).map((call, index) => without({ ...call, ...ofCalls[index] }));
      return without({ ...message, ...plainObject(kept.message), ...(calls.length > 0 && { tool_calls: calls }) });
    });
    const messages = isMistral(this.#model) ? withReplyAfterTools(replies) : replies;
    return without({ ...written, messages, ...(onText && { stream: true, stream_options: { include_usage: true } }) });
  }
}

function isMistral({ provider, id }: Model): boolean {
  return /(?:mi[sx]|minis|magis|codes|devs|pix)tral/i.test(`${provider.baseUrl} ${id}`);
}

/** Mistral refuses a user's message, such as the one with a tool's images, right after a tool's result. */
function withReplyAfterTools(messages: readonly JsonObject[]): JsonObject[] {
  return messages.flatMap((message, index) =>
    message.role === 'user' && messages[index - 1]?.role === 'tool'
      ? [{ role: 'assistant', content: 'I have the results.' }, message]
      : [message],
  );
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return isJsonList(list) ? list.filter(isJsonObject) : [];
}

const DONE = '[DONE]';
/** A line of an event stream. One with no field name is a comment, and `error` is llama.cpp's own field. */
const FIELD = /^\s*(data|error|event|id|retry|):(.*)$/s;

type ChatEvent = typeof DONE | { readonly value: Json; readonly isStreamed: boolean };

/**
 * The JSON values of a body, whatever was asked for and whatever its Content-Type says: the events of a stream, or one
 * whole answer. A parser that keeps to the standard would miss the events that have no blank line after them.
 */
async function* readEvents(model: Model, body: AsyncIterable<string>): AsyncGenerator<ChatEvent> {
  // The lines of a value that takes more than one.
  let waiting: string[] = [];
  let isStreamed = false;
  let isError = false;
  const eventOf = (value: Json) => ({ value: isError && !errorIn(value) ? { error: value } : value, isStreamed });
  for await (const line of readLines(body)) {
    const [, field, rest = line] = FIELD.exec(line) ?? [];
    const text = rest.trim();
    if (field === 'event' || field === 'error') isError = field === 'error' || text === 'error';
    if (field === 'data' || field === 'error') isStreamed = true;
    else if (field !== undefined) continue;
    if (text === '') {
      if (field !== undefined || !isStreamed || waiting.length === 0) continue;
      const value = parseJson(waiting.join('\n'));
      if (value === undefined) throw new FailureError(unusable(model, 'the "data" of an event is not JSON'));
      waiting = [];
      yield eventOf(value);
    } else if (waiting.length > 0) waiting.push(text);
    else if (text === DONE) yield DONE;
    else if (/^[{[]/.test(text)) {
      const value = parseJson(text);
      if (value === undefined) waiting.push(text);
      else yield eventOf(value);
    } else if (isError) yield eventOf(text);
    // In a stream, other text is a keep-alive, such as "data: ping".
    else if (!isStreamed) throw new FailureError(unusable(model, 'its body is neither JSON nor an event stream'));
  }
  if (waiting.length === 0) return;
  const value = parseJson(waiting.join('\n'));
  if (value === undefined) throw new FailureError(brokenOff(model, 'it ends in the middle of its JSON'));
  yield eventOf(value);
}

async function* readLines(body: AsyncIterable<string>): AsyncGenerator<string> {
  let start = '';
  let endedInReturn = false;
  for await (const piece of body) {
    const [first = '', ...more] = (endedInReturn ? piece.replace(/^\n/, '') : piece).split(/\r\n?|\n/);
    endedInReturn = piece.endsWith('\r');
    start += first;
    for (const line of more) {
      yield start;
      start = line;
    }
  }
  if (start !== '') yield start;
}
