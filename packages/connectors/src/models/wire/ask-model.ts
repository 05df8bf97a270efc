import { infoOf, type Model } from '@belay/runtime';
import type { Failure } from '../../failure.ts';
import { nameOf } from '../choose-model.ts';
import type { ModelContext } from '../model-context.ts';
import { REASONING_FIELDS } from './chat-answer.ts';
import { speaksChatCompletions } from './chat-completions.ts';
import type { Conversation, Refused, Reply, Used } from './conversation.ts';
import { Exchange } from './exchange.ts';
import { fitConversation, imagesIn } from './fit-conversation.ts';

/**
 * Options that some models and servers reject. There is no way to ask beforehand, so if an error mentions one, the
 * request is sent again without it.
 */
const OPTIONAL_SETTINGS = [
  ['maxTokens', /max_?(?:output_?|completion_?)?tokens/i],
  [
    'jsonSchema',
    /response_?format|text\.format|output_(?:config\.)?format|output_config|structured output|schema|json.mode|response_?mime|response mime/i,
  ],
] as const;

/** Strict servers, such as Groq, Mistral and Azure's older versions, refuse a field that they do not know. */
const OPTIONAL_FIELDS = ['stream_options', 'store', ...REASONING_FIELDS];
const UNKNOWN_FIELD =
  /unsupported|not (?:supported|permitted|allowed)|unrecogni[sz]ed|unknown|unexpected|extra.(?:forbidden|inputs)/i;

const NOT_FOR_THIS_MODEL = /unsupported|not (?:support|permitted|allowed)|unrecogni[sz]ed|deprecated|extra.inputs/i;
const NO_IMAGES = /image.input|image_url|mmproj|not.{0,20}multi.?modal/i;

/** What else a request may do without, each with how a provider words its refusal. */
const REFUSALS: readonly (readonly [Refused, RegExp])[] = [
  // Reasoning that was stored under another key, or before the provider's name was given to another service.
  ['signatures', /signature|encrypted.content|item with id|required '?reasoning'? item|tool.?(?:call|use).id/i],
  ['cache_marks', /cache_control/],
  // DeepSeek wants this field in every turn with tool calls, also in another model's.
  ['no_reasoning_content', /missing.{0,20}reasoning_content|reasoning_content.{0,60}(?:passed back|is missing)/i],
];
/** Such a server may still have the older mode, which asks for any JSON object. */
const NO_SCHEMA_MODE = /json_schema|response_format.{0,3}type/i;
/** Anthropic does not think in the middle of a turn whose tool calls came with no thinking, as another model's do. */
const NO_THINKING_BLOCK = /expected .?thinking|must start with a thinking block/i;
const SAMPLING_FIELDS = [
  ['temperature', /temperature/i],
  ['top_p', /top_?p\b/i],
  ['reasoning', /reasoning[_.]effort|thinking/i],
] as const;

export async function askModel(
  context: ModelContext,
  model: Model,
  conversation: Conversation,
  signal: AbortSignal,
): Promise<Reply | (Failure & Used)> {
  // The SDK is slow to load, and many processes never call a model.
  const { generate } = await import('./generate.ts');
  const isZaiDefault = model.provider.name === 'zai' && model.id === context.settings.zaiModel;
  const exchange = new Exchange(context, model, isZaiDefault ? 'ZAI_MODEL_ID' : 'its name');
  const fitted = fitConversation(model, conversation, infoOf(context.settings, model).images ?? true);
  const reply = await generate(model, fitted, exchange, signal);
  if (reply.kind === 'reply') return reply;
  const plainer = plainerRequest(model, conversation, imagesIn(fitted).length > 0, reply, exchange.rejection);
  return plainer ? askModel(context, model, plainer, signal) : reply;
}

/** The request without what the provider has refused, if it can do without. Each thing is given up only once. */
function plainerRequest(
  model: Model,
  conversation: Conversation,
  hasImages: boolean,
  failure: Failure,
  rejection: string,
): Conversation | undefined {
  const { rejectedFields = [], refuses = [], sampling } = conversation;
  const without = (what: Refused) => ({ ...conversation, refuses: [...refuses, what] });
  const code = failure.kind === 'refused' ? failure.code : '';
  // llama.cpp says so with a 500, and OpenRouter with a 404.
  if (hasImages && NO_IMAGES.test(rejection)) return without('images');
  if (!['model_error', 'context_overflow', 'unknown_model'].includes(code)) return undefined;
  const [refused] = REFUSALS.find(([what, words]) => !refuses.includes(what) && words.test(rejection)) ?? [];
  if (refused) return without(refused);
  if (code === 'unknown_model') return undefined;
  const said = speaksChatCompletions(model) && UNKNOWN_FIELD.test(rejection) ? rejection.split(/\W+/) : [];
  const unknown = OPTIONAL_FIELDS.filter((field) => said.includes(field) && !rejectedFields.includes(field));
  if (unknown.length > 0) return { ...conversation, rejectedFields: [...rejectedFields, ...unknown] };
  if (sampling && NO_THINKING_BLOCK.test(rejection) && !refuses.includes('thinking')) return without('thinking');
  const [setting] =
    SAMPLING_FIELDS.find(([name, words]) => sampling?.[name] !== undefined && words.test(rejection)) ?? [];
  if (setting && NOT_FOR_THIS_MODEL.test(rejection))
    return { ...conversation, sampling: { ...sampling, [setting]: undefined } };
  const hasOlderMode = model.provider.type === 'openai-compatible' && !refuses.includes('json_schema');
  if (conversation.jsonSchema && hasOlderMode && NO_SCHEMA_MODE.test(rejection)) return without('json_schema');
  const rejected = OPTIONAL_SETTINGS.find(
    ([option, mention]) => conversation[option] !== undefined && mention.test(failure.message),
  );
  if (rejected) return { ...conversation, [rejected[0]]: undefined };
  // Servers that take only text refuse an image in many words, such as "content must be a string".
  return hasImages && code === 'model_error' && rejection !== '' ? without('images') : undefined;
}

export function cutShort(model: Model): { code: string; message: string } {
  const message = `The model "${nameOf(model)}" reached its provider's limit on the length of one answer. Ask it for less.`;
  return { code: 'answer_too_long', message };
}
