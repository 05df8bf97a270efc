// Puts a Chat Completions answer together from its chunks. A whole answer is read as a single chunk. Any field may be
// missing or null, and fields that Belay has no use for are never looked at.
import { randomBytes } from 'node:crypto';
import type { Model } from '@belay/runtime';
import {
  describeType,
  isJsonList,
  isJsonObject,
  type Json,
  type JsonObject,
  jsonEquals,
  parseJson,
} from '@belay/workflow-model';
import { FailureError } from '../../failure.ts';
import { WHOLE_REASONS } from './conversation.ts';
import { unusable } from './explain-error.ts';

/** The fields that hold a model's reasoning or its signature, for the message and for each of its tool calls. */
export type Reasoning = { readonly message: JsonObject; readonly calls: readonly JsonObject[] };

/** Text, under DeepSeek's name and under that of Groq, Ollama and vLLM. */
const REASONING_TEXTS = ['reasoning_content', 'reasoning'];
/** Lists of signed blocks, under OpenRouter's name and under LiteLLM's. */
const REASONING_BLOCKS = ['reasoning_details', 'thinking_blocks'];
const BLOCK_TEXTS = ['text', 'summary', 'thinking'];
/** Gemini's thought signatures, under Google's name and under LiteLLM's. */
const SIGNATURES = ['extra_content', 'provider_specific_fields'];

export const REASONING_FIELDS = [...REASONING_TEXTS, ...REASONING_BLOCKS, ...SIGNATURES];

interface Call {
  readonly index: Json;
  id: string;
  name: string;
  /** The pieces of the arguments' JSON text. */
  pieces: string[];
  signatures: JsonObject;
}

export class ChatAnswer {
  readonly #model: Model;
  readonly #toolNames: ReadonlySet<string>;
  readonly #onText: ((text: string) => void) | undefined;
  readonly #calls: Call[] = [];
  readonly #usage = { prompt_tokens: 0, completion_tokens: 0, prompt_tokens_details: { cached_tokens: 0 } };
  /** The SDK does not read these from every kind of server. */
  cacheWriteTokens = 0;
  readonly #reasoning: Record<string, Json> = {};
  readonly #blocks = new Map<string, JsonObject[]>();
  #text = '';
  #refusal = '';
  #message: JsonObject | undefined;
  #hasDelta = false;
  #reason = '';
  /** Whether more came after the finish reason. Only another one, or "[DONE]", then shows that nothing is missing. */
  #wentOn = false;

  constructor(model: Model, toolNames: ReadonlySet<string>, onText?: (text: string) => void) {
    this.#model = model;
    this.#toolNames = toolNames;
    this.#onText = onText;
  }

  add(value: Json, isStreamed: boolean): void {
    if (isJsonList(value) && value.length > 0) {
      for (const chunk of value) this.add(objectOr(chunk), true);
      return;
    }
    const chunk = objectOr(value);
    const [first] = this.#list(chunk.choices, 'choices');
    if (first === undefined && !isStreamed && !this.#hasDelta) throw this.#unusable('"choices" is missing or empty');
    const choice = objectOr(first);
    // Moonshot puts the usage in the choice, and Groq in a field of its own.
    for (const holder of [chunk, choice, objectOr(chunk.x_groq)]) this.#addUsage(objectOr(holder.usage));
    if (isJsonObject(choice.message)) this.#message = choice.message;
    if (isJsonObject(choice.delta)) {
      this.#hasDelta = true;
      this.#addContent(choice.delta, 'delta');
    } else if (choice.delta) throw this.#wrongType('choices[0].delta', choice.delta, 'an object');
    const reason = wordOr(choice.finish_reason).toLowerCase();
    if (reason === '') return;
    // Some proxies end every stream with "stop", even after "length".
    if (this.#reason === '' || WHOLE_REASONS.has(this.#reason)) this.#reason = reason;
    this.#wentOn = false;
  }

  /** The stream has said that it is over. */
  close(): void {
    this.#wentOn = false;
  }

  finish(): { completion: JsonObject; reasoning: Reasoning | undefined } {
    const reason = this.#wentOn && WHOLE_REASONS.has(this.#reason) ? '' : this.#reason;
    // Some streams carry the whole message too, which repeats their deltas, and may alone hold the tool calls.
    if (this.#message && this.#calls.length === 0) {
      const { tool_calls = null, function_call = null } = this.#message;
      this.#addContent(this.#text === '' ? this.#message : { tool_calls, function_call }, 'message');
    }
    if (WHOLE_REASONS.has(reason)) this.#checkUsable();
    const calls = this.#calls.filter(({ name }) => name !== '');
    const ids = new Set<string>();
    const toolCalls = calls.map(({ id: given, name, pieces }) => {
      // Mistral's models take no id but one of nine letters and digits.
      const id = given === '' || ids.has(given) ? randomBytes(5).toString('hex').slice(1) : given;
      ids.add(id);
      return { id, type: 'function', function: { name, arguments: argumentsOf(pieces) } };
    });
    const message = { role: 'assistant', content: this.#text, refusal: this.#refusal || null, tool_calls: toolCalls };
    const finishReason = /^(?:model_length|max_(?:output_)?tokens)$/.test(reason) ? 'length' : reason || null;
    const reasoning = {
      message: { ...this.#reasoning, ...Object.fromEntries(this.#blocks) },
      calls: calls.map(({ signatures }) => signatures),
    };
    const hasReasoning = [reasoning.message, ...reasoning.calls].some((fields) => Object.keys(fields).length > 0);
    return {
      completion: { choices: [{ index: 0, message, finish_reason: finishReason }], usage: this.#usage },
      reasoning: hasReasoning ? reasoning : undefined,
    };
  }

  #checkUsable(): void {
    if (!this.#message && !this.#hasDelta) throw this.#unusable('"choices[0].message" is missing');
    const nameless = this.#calls.findIndex(({ name, pieces }) => name === '' && pieces.length > 0);
    if (nameless >= 0) throw this.#unusable(`"tool_calls[${nameless}].function.name" is missing`);
    if (this.#reason === 'tool_calls' && this.#text.trim() === '' && this.#calls.every(({ name }) => name === ''))
      throw this.#unusable('"tool_calls" is empty, though its finish reason says that it calls tools');
  }

  #addUsage(usage: JsonObject): void {
    // Each report counts everything so far, and a later one may be all zeros.
    const most = (...counts: (Json | undefined)[]) => Math.max(...counts.map(Number).filter(Number.isSafeInteger));
    this.#usage.prompt_tokens = most(this.#usage.prompt_tokens, usage.prompt_tokens ?? usage.input_tokens);
    this.#usage.completion_tokens = most(this.#usage.completion_tokens, usage.completion_tokens ?? usage.output_tokens);
    // DeepSeek, Moonshot, OpenRouter and proxies for Claude each have their own names for the cache's share of the prompt.
    const given = objectOr(usage.prompt_tokens_details);
    const details = this.#usage.prompt_tokens_details;
    const read = [
      given.cached_tokens,
      usage.prompt_cache_hit_tokens,
      usage.cached_tokens,
      usage.cache_read_input_tokens,
    ];
    details.cached_tokens = most(details.cached_tokens, ...read);
    this.cacheWriteTokens = most(this.cacheWriteTokens, given.cache_write_tokens, usage.cache_creation_input_tokens);
  }

  #addContent(part: JsonObject, field: 'delta' | 'message'): void {
    const refusal = typeof part.refusal === 'string' ? part.refusal : '';
    const text = this.#textOf(part.content, `choices[0].${field}.content`);
    this.#text += text;
    this.#refusal += refusal;
    if (text + refusal !== '') this.#onText?.(text + refusal);
    const listed = this.#list(part.tool_calls, `choices[0].${field}.tool_calls`);
    // `function_call` is the API's older form of one tool call.
    const calls = listed.length === 0 && isJsonObject(part.function_call) ? [{ function: part.function_call }] : listed;
    for (const call of calls) this.#addCall(objectOr(call), field === 'message');
    if (field === 'delta' && this.#reason !== '' && (text !== '' || calls.length > 0)) this.#wentOn = true;
    this.#addReasoning(part, field === 'message');
  }

  #textOf(content: Json | undefined, field: string): string {
    if (typeof content === 'string') return content;
    if (typeof content === 'number' || typeof content === 'boolean') throw this.#wrongType(field, content, 'text');
    const texts = this.#list(content, field).map((part) => {
      if (!isJsonObject(part)) return typeof part === 'string' ? part : '';
      // Other parts, such as Mistral's thinking and references, are not the answer.
      if (part.type && part.type !== 'text' && part.type !== 'output_text') return '';
      if (!part.type && part.text === undefined) throw this.#wrongType(field, part, 'text');
      const { text = null } = part;
      if (text !== null && typeof text !== 'string') throw this.#wrongType(`${field}[].text`, text, 'text');
      return text ?? '';
    });
    return texts.join('');
  }

  #addCall(given: JsonObject, isWhole: boolean): void {
    const { name, arguments: args = null } = isJsonObject(given.function) ? given.function : given;
    const text = typeof args === 'string' ? args : args === null ? '' : JSON.stringify(args);
    const piece: Call = {
      index: given.index ?? null,
      id: wordOr(given.id),
      name: wordOr(name),
      pieces: text === '' ? [] : [text],
      signatures: signaturesIn(given),
    };
    const call = isWhole ? undefined : this.#callOf(piece);
    if (call === undefined) return void this.#calls.push(piece);
    call.id ||= piece.id;
    if (piece.name !== call.name) call.name = piece.name.startsWith(call.name) ? piece.name : call.name + piece.name;
    call.signatures = { ...call.signatures, ...piece.signatures };
    if (text === '') return;
    if (!startsObject(text) || !isComplete(call)) call.pieces.push(text);
    // Some servers send "{}" before or after the arguments, and some repeat them at the end, with other spacing.
    else if (call.pieces.join('') === '{}') call.pieces = [text];
    else if (text !== '{}') this.#addAfter(call, piece, parseJson(text));
  }

  /** Whole arguments that follow whole arguments, under the same id. */
  #addAfter(call: Call, piece: Call, later: Json | undefined): void {
    const earlier = parseJson(call.pieces.join(''));
    if (jsonEquals(later, earlier)) return;
    // It may be a second call, or the first one again with more in it. A wrong guess would make a call twice, or not at all.
    if (isJsonObject(earlier) && isJsonObject(later) && jsonEquals(later, { ...later, ...earlier }))
      throw this.#unusable(
        '"tool_calls" has arguments that grow after they were whole, so one call cannot be told from two',
      );
    this.#calls.push({ ...piece, name: call.name, id: piece.id || call.id });
  }

  /**
   * The call that a streamed piece continues, if it starts none. Neither index nor id settles that alone: Ollama gives
   * every call the index 0, Gemini gives none, and others give all calls one id, or each piece a new one.
   */
  #callOf(piece: Call): Call | undefined {
    const { index, id, name, pieces } = piece;
    const near = this.#calls.filter((call) => index === null || call.index === index);
    const call = near.findLast((other) => id !== '' && other.id === id) ?? near.at(-1);
    if (call === undefined) {
      // Some servers count the pieces, where they should count the calls.
      const last = this.#calls.at(-1);
      const isBare = name === '' && pieces.length > 0 && (id === '' || id === last?.id);
      return isBare && last && !isComplete(last) ? last : undefined;
    }
    const hasNewId = id !== '' && call.id !== '' && id !== call.id;
    const starts = startsObject(pieces[0] ?? '');
    if (name === '' || call.name === '')
      return hasNewId && (starts || !pieces[0]) && isComplete(call) ? undefined : call;
    // A name may come in pieces too.
    if (name !== call.name)
      return hasNewId || call.pieces.length > 0 || this.#toolNames.has(call.name) ? undefined : call;
    if (hasNewId) return (starts || !pieces[0]) && (call.pieces.length === 0 || isComplete(call)) ? undefined : call;
    // With no id, a name beside whole arguments is a call of its own, even if it equals the one before.
    return id === '' && call.id === '' && starts && call.pieces.length === 1 && isComplete(call) ? undefined : call;
  }

  #addReasoning(part: JsonObject, isWhole: boolean): void {
    Object.assign(this.#reasoning, signaturesIn(part));
    for (const field of REASONING_TEXTS) {
      const [before, text] = [this.#reasoning[field], part[field]];
      // DeepSeek wants the field back even if it is empty.
      if (typeof text === 'string')
        this.#reasoning[field] = (!isWhole && typeof before === 'string' ? before : '') + text;
    }
    for (const field of REASONING_BLOCKS) {
      const pieces = part[field];
      if (!isJsonList(pieces) || pieces.length === 0) continue;
      const blocks = (!isWhole && this.#blocks.get(field)) || [];
      this.#blocks.set(field, blocks);
      for (const piece of pieces.filter(isJsonObject)) {
        const last = blocks.at(-1);
        if (!isWhole && last && continuesBlock(last, piece)) blocks[blocks.length - 1] = joinBlock(last, piece);
        else blocks.push(piece);
      }
    }
  }

  /** A single object stands for a list of one. */
  #list(value: Json | undefined, field: string): readonly Json[] {
    if (isJsonList(value)) return value.filter((item) => item !== null);
    if (isJsonObject(value)) return Object.keys(value).length === 0 ? [] : [value];
    if (value) throw this.#wrongType(field, value, 'a list');
    return [];
  }

  #wrongType(field: string, value: Json, wanted: string): FailureError {
    return this.#unusable(`"${field}" is ${describeType(value)}, and should be ${wanted}`);
  }

  #unusable(problem: string): FailureError {
    return new FailureError(unusable(this.#model, problem));
  }
}

function objectOr(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

/** An id, a name or a finish reason. For none, servers write nothing, null, "" or even "null". */
function wordOr(value: Json | undefined): string {
  const word = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
  return word === 'null' ? '' : word;
}

function signaturesIn(holder: JsonObject): JsonObject {
  const isSigned = (field: string) => JSON.stringify(holder[field] ?? null).includes('signature');
  return Object.fromEntries(SIGNATURES.filter(isSigned).map((field) => [field, holder[field] ?? null]));
}

function startsObject(text: string): boolean {
  return text.trimStart().startsWith('{');
}

function isComplete({ pieces }: Call): boolean {
  return pieces.at(-1)?.trimEnd().endsWith('}') === true && parseJson(pieces.join('')) !== undefined;
}

/** Text that is no JSON object stays as it is, and the model is told so. */
function argumentsOf(pieces: readonly string[]): string {
  const joined = pieces.join('');
  // Some servers send all of the arguments so far in each piece.
  const grows = pieces.every((piece, index) => piece.startsWith(pieces[index - 1] ?? ''));
  const text = grows && parseJson(joined) === undefined ? (pieces.at(-1) ?? '') : joined;
  const value = text.trim() === '' ? null : parseJson(text);
  if (value === null || value === '') return '{}';
  // Encoded twice.
  return typeof value === 'string' && isJsonObject(parseJson(value)) ? value : text;
}

/** A block is streamed in pieces, and ends with a signature of its whole text. An encrypted one, with `data`, comes whole. */
function continuesBlock(block: JsonObject, piece: JsonObject): boolean {
  const isSame = (field: string) => (piece[field] ?? block[field]) === (block[field] ?? piece[field]);
  return ['type', 'index', 'id'].every(isSame) && !block.signature && !block.data && !piece.data;
}

function joinBlock(block: JsonObject, piece: JsonObject): JsonObject {
  const added = Object.entries(piece).map(([field, value]): [string, Json] => {
    const before = block[field];
    const isText = BLOCK_TEXTS.includes(field) && typeof before === 'string' && typeof value === 'string';
    return [field, isText ? before + value : (value ?? before ?? null)];
  });
  return { ...block, ...Object.fromEntries(added) };
}
