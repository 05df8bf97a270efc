// Prices each request to a model, and tells the call's meter of it.
import { type CallOutcome, exactCost, type Usage } from '@belay/engine';
import {
  infoOf,
  type Model,
  type ModelMeter,
  type ModelReplyFacts,
  type ModelSettings,
  type Price,
  type TokenCounts,
} from '@belay/runtime';
import type { Failure } from '../failure.ts';
import { TOKENS_PER_IMAGE } from './media.ts';
import type { Conversation, Reply, Used } from './wire/conversation.ts';

type Answer = Reply | (Failure & Used);

const CHARACTERS_PER_TOKEN = 4;
export const NO_TOKENS: TokenCounts = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

/** A provider's count, which must not be able to lower a bill. */
export function tokenCount(reported: unknown): number {
  return typeof reported === 'number' && Number.isSafeInteger(reported) && reported > 0 ? reported : 0;
}

export function costOf({ input, cacheRead, cacheWrite, output }: TokenCounts, price: Price): number {
  const fresh = Math.max(0, input - cacheRead - cacheWrite);
  const reading = fresh * price.input + cacheRead * price.cachedInput + cacheWrite * price.cacheWrite;
  return exactCost((reading + output * price.output) / 1_000_000);
}

interface Asked {
  readonly conversation: Conversation;
  readonly end: ((reply: ModelReplyFacts) => Promise<void>) | undefined;
  answer?: Answer;
}

/** The requests of one attempt at a call. */
export class MeteredRequests {
  readonly #settings: ModelSettings;
  readonly #model: Model;
  readonly #price: Price | undefined;
  readonly #meter: ModelMeter | undefined;
  readonly #asked: Asked[] = [];

  constructor(settings: ModelSettings, model: Model, meter: ModelMeter | undefined) {
    this.#settings = settings;
    this.#model = model;
    this.#price = infoOf(settings, model).price;
    this.#meter = meter;
  }

  /** Makes a request with `send`, and adds the cost to its usage. */
  async ask(conversation: Conversation, send: () => Promise<Answer>): Promise<Answer> {
    const { maxTokens, sampling, jsonSchema } = conversation;
    const settings = { maxTokens, temperature: sampling?.temperature, topP: sampling?.top_p };
    const wantsJson = jsonSchema !== undefined;
    const end = this.#meter?.start({ model: this.#model, operation: 'chat', wantsJson, ...settings });
    const asked: Asked = { conversation, end };
    this.#asked.push(asked);
    asked.answer = await send();
    const { reported, ...answer } = asked.answer;
    if (!answer.usage || !reported || !this.#settings.info) return answer;
    const { tokens } = reported;
    const priced = (usage: Usage) => (this.#price ? { ...usage, cost: costOf(tokens, this.#price) } : usage);
    if (answer.kind === 'reply') {
      const isCounted = tokens.input > 0 && (tokens.output > 0 || lengthOf(answer) === 0);
      return isCounted ? { ...answer, usage: priced(answer.usage) } : answer;
    }
    // A failure that reports no tokens must not take the cost from the sums that it would be added to.
    const { usage, ...failure } = answer;
    return tokens.input + tokens.output > 0 ? { ...failure, usage: priced(usage) } : failure;
  }

  /** Charges the requests. It is called outside the call's timeout, so that a slow database loses no answer. */
  async settle(outcome: CallOutcome): Promise<void> {
    for (const { conversation, end, answer } of this.#asked) {
      if (!end) continue;
      const ending = answer ?? outcome;
      const given = answer?.reported?.tokens ?? NO_TOKENS;
      // A provider also bills a request whose reply broke off, or was not waited for.
      const wasRead = ['reply', 'interrupted', 'timed_out'].includes(ending.kind);
      const counted = {
        ...given,
        input: given.input || (wasRead ? estimateInput(conversation) : 0),
        output: given.output || (answer?.kind === 'reply' ? Math.ceil(lengthOf(answer) / CHARACTERS_PER_TOKEN) : 0),
      };
      await end({
        ...answer?.reported,
        spent: { tokens: counted.input + counted.output, cost: this.#price ? costOf(counted, this.#price) : 0 },
        failure: ending.kind === 'reply' ? undefined : 'code' in ending ? ending.code : ending.kind,
      });
    }
  }
}

function lengthOf({ text, toolCalls }: Reply): number {
  return text.length + (toolCalls.length > 0 ? JSON.stringify(toolCalls).length : 0);
}

function estimateInput({ instructions, past, prompt, images, earlier, tools }: Conversation): number {
  let pictures = 0;
  const text = JSON.stringify({ instructions, past, prompt, images, earlier, tools }, (key, value: unknown) => {
    const isImages = key === 'images' && Array.isArray(value) && value.every((image) => 'base64' in Object(image));
    if (isImages) pictures += value.length;
    return isImages ? undefined : value;
  });
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN) + pictures * TOKENS_PER_IMAGE;
}
