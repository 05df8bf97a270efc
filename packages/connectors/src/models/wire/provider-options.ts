// An agent's `provider_options` are fields of the provider's own API. The compiler has refused those that Belay writes.
import type { Model, ModelSettings } from '@belay/runtime';
import { didYouMean, isJsonObject, type Json, type JsonObject, ownField, type Sampling } from '@belay/workflow-model';
import type { Refusal } from '../../failure.ts';
import { plainObject } from '../../results/call-result.ts';
import { speaksChatCompletions } from './chat-completions.ts';

/**
 * The options that only shape the answer. They may also be written in camel case, as the AI SDK has them. A server may give
 * any other field a meaning such as "use this address" or "use this model", so only a trusted workflow may send one.
 */
const HARMLESS = new Set(
  `seed stop stop_sequences top_k min_p typical_p frequency_penalty presence_penalty repetition_penalty repeat_penalty
  logit_bias parallel_tool_calls disable_parallel_tool_use reasoning_effort reasoning_summary effort thinking
  thinking_config enable_thinking verbosity text_verbosity media_resolution user`.split(/\s+/),
);
/** These are an operator's business: they cost more, relax a filter, or label the account's records. */
const KNOWN = new Set([...HARMLESS, 'service_tier', 'safety_settings', 'safety_identifier', 'prompt_cache_key']);

/** Anthropic's SDK must see these, since they change other fields of the request. */
const FOR_ANTHROPIC_SDK = ['thinking', 'effort', 'disable_parallel_tool_use'];
const BESIDE_GENERATION_CONFIG = ['safetySettings', 'labels', 'serviceTier'];

const snakeCase = (name: string) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const camelCase = (name: string) => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());

export function refuseOptions(
  { providers }: ModelSettings,
  sampling: Sampling | null | undefined,
  isTrusted: boolean,
): Refusal | undefined {
  if (!sampling?.provider_options) return undefined;
  const names = new Set([...providers].flatMap(([name, { type }]) => [name, type]));
  const refusal = (message: string): Refusal => ({ kind: 'refused', code: 'bad_provider_options', message });
  for (const [provider, options] of Object.entries(sampling.provider_options)) {
    if (!names.has(provider)) {
      const hint = didYouMean(provider, names) ?? `Choose from ${[...names].join(', ')}.`;
      return refusal(`An agent has provider_options for "${provider}", and there is no such provider. ${hint}`);
    }
    const risky = isTrusted ? undefined : Object.keys(options).find((name) => !HARMLESS.has(snakeCase(name)));
    if (risky !== undefined)
      return refusal(
        `Only a trusted workflow may set provider_options.${provider}.${risky}. Others may set ${[...HARMLESS].join(', ')}.`,
      );
  }
  return undefined;
}

/** Those under the provider's name win over those under its type. */
function optionsOf({ provider }: Model, sampling: Sampling | null | undefined): JsonObject {
  const all = sampling?.provider_options ?? {};
  const entries = [provider.type, provider.name].flatMap((key) => Object.entries(plainObject(ownField(all, key))));
  return Object.fromEntries(
    entries.map(([name, value]) => [KNOWN.has(snakeCase(name)) ? snakeCase(name) : name, value]),
  );
}

export function anthropicSdkOptions(model: Model, sampling: Sampling | null | undefined): JsonObject {
  if (model.provider.type !== 'anthropic') return {};
  const given = Object.entries(optionsOf(model, sampling)).filter(([name]) => FOR_ANTHROPIC_SDK.includes(name));
  return inCamelCase(Object.fromEntries(given));
}

/** Adds the options to the body that the SDK wrote. */
export function withOptions(model: Model, sampling: Sampling | null | undefined, body: JsonObject): JsonObject {
  const options = optionsOf(model, sampling);
  const { type } = model.provider;
  if (type === 'anthropic')
    return merge(
      body,
      Object.fromEntries(Object.entries(options).filter(([name]) => !FOR_ANTHROPIC_SDK.includes(name))),
    );
  if (type === 'google') {
    const entries = Object.entries(inCamelCase(options));
    const beside = entries.filter(([name]) => BESIDE_GENERATION_CONFIG.includes(name));
    const generationConfig = Object.fromEntries(entries.filter((entry) => !beside.includes(entry)));
    return merge(body, { ...Object.fromEntries(beside), generationConfig });
  }
  const { text_verbosity, verbosity = text_verbosity, ...others } = options;
  if (speaksChatCompletions(model)) return merge(body, { ...others, ...(verbosity && { verbosity }) });
  // The SDK sends `reasoning` only to a model whose name it knows, which a deployment's is not.
  const unsent = body.reasoning ? undefined : sampling?.reasoning;
  const { reasoning_effort: effort = unsent, reasoning_summary: summary, ...rest } = others;
  const reasoning = { ...(effort && { effort }), ...(summary && { summary }) };
  return merge(merge(body, rest), {
    ...((effort || summary) && { reasoning }),
    ...(verbosity && { text: { verbosity } }),
  });
}

/** Only the two levels that name settings. Labels are the user's own. */
function inCamelCase(options: JsonObject, levels = 2): JsonObject {
  const entries = Object.entries(options).map(([name, value]): [string, Json] => [
    camelCase(name),
    levels > 1 && name !== 'labels' && isJsonObject(value) ? inCamelCase(value, levels - 1) : value,
  ]);
  return Object.fromEntries(entries);
}

function merge(body: JsonObject, more: JsonObject): JsonObject {
  const entries = Object.entries(more).map(([name, value]): [string, Json] => {
    const own = ownField(body, name);
    return [name, isJsonObject(own) && isJsonObject(value) ? { ...own, ...value } : value];
  });
  return { ...body, ...Object.fromEntries(entries) };
}
