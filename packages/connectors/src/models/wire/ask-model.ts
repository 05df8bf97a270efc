import type { Usage } from '@belay/engine';
import type { Model } from '@belay/runtime';
import type { Failure } from '../../failure.ts';
import { nameOf } from '../choose-model.ts';
import type { ModelContext } from '../model-context.ts';
import { REASONING_FIELDS } from './chat-answer.ts';
import { speaksChatCompletions } from './chat-completions.ts';
import type { Conversation, Reply } from './conversation.ts';
import { Exchange } from './exchange.ts';

/**
 * Options that some models and servers reject. There is no way to ask beforehand, so if an error mentions one, the
 * request is sent again without it.
 */
const OPTIONAL_SETTINGS = [
  ['maxTokens', /max_?(?:output_?|completion_?)?tokens/i],
  ['jsonSchema', /response_?format|text\.format|schema|json.mode|mime.?type/i],
] as const;

/** Strict servers, such as Groq, Mistral and Azure's older versions, refuse a field that they do not know. */
const OPTIONAL_FIELDS = ['stream_options', 'store', ...REASONING_FIELDS];
const UNKNOWN_FIELD =
  /unsupported|not (?:supported|permitted|allowed)|unrecogni[sz]ed|unknown|unexpected|extra.(?:forbidden|inputs)/i;

export async function askModel(
  context: ModelContext,
  model: Model,
  conversation: Conversation,
  signal: AbortSignal,
): Promise<Reply | (Failure & { readonly usage?: Usage })> {
  // The SDK is slow to load, and many processes never call a model.
  const { generate } = await import('./generate.ts');
  const isZaiDefault = model.provider.name === 'zai' && model.id === context.settings.zaiModel;
  const exchange = new Exchange(context, model, isZaiDefault ? 'ZAI_MODEL_ID' : 'its name');
  const reply = await generate(model, conversation, exchange, signal);
  if (reply.kind !== 'refused' || !['model_error', 'context_overflow'].includes(reply.code)) return reply;
  const { rejectedFields = [] } = conversation;
  const said =
    speaksChatCompletions(model) && UNKNOWN_FIELD.test(exchange.rejection) ? exchange.rejection.split(/\W+/) : [];
  const unknown = OPTIONAL_FIELDS.filter((field) => said.includes(field) && !rejectedFields.includes(field));
  if (unknown.length > 0)
    return askModel(context, model, { ...conversation, rejectedFields: [...rejectedFields, ...unknown] }, signal);
  const rejected = OPTIONAL_SETTINGS.find(
    ([option, mention]) => conversation[option] !== undefined && mention.test(reply.message),
  );
  return rejected ? askModel(context, model, { ...conversation, [rejected[0]]: undefined }, signal) : reply;
}

export function cutShort(model: Model): { code: string; message: string } {
  const message = `The model "${nameOf(model)}" reached its provider's limit on the length of one answer. Ask it for less.`;
  return { code: 'answer_too_long', message };
}
