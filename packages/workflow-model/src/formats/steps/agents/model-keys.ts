// The keys of an agent that say which model it runs on, and how that model samples.
import { z } from 'zod';
import { REASONING_LEVELS, type Sampling } from '../../../plan/sampling.ts';
import { anyValue, named, word } from '../../../shape/fields.ts';
import type { Json } from '../../../values/json.ts';

const MOST_MODELS = 10;

/** One name, or a list in which each model takes over when the one before it fails. */
export const modelChoice = z.union([word, z.array(word).min(1).max(MOST_MODELS)], {
  error: `must be a model's name, or a list of 1 to ${MOST_MODELS} names`,
});

/** The parts of a request that Belay writes, as each API spells them, in lower case and with no `_` or `-`. */
const RESERVED: readonly (readonly [names: RegExp, rule: string])[] = [
  [/^(?:models?|fallbacks)$/, 'use the agent\'s "model"'],
  [/^(?:system|systeminstruction|instructions)$/, 'use the agent\'s "instructions"'],
  [/^(?:messages|input|contents|prompt)$/, 'use the step\'s "prompt"'],
  [/^(?:tools|toolchoice|toolconfig|functions|functioncall|mcpservers|container)$/, 'use the agent\'s "tools"'],
  [/^(?:max(?:output|completion|new)?tokens|npredict|numpredict)$/, 'use the agent\'s "max_tokens"'],
  [/^(?:response(?:format|mimetype|(?:json)?schema)|outputformat|outputconfig|text)$/, "use the step's output schema"],
  [/^stream(?:options)?$/, 'use the step\'s "stream"'],
  [/^(?:temperature|topp)$/, 'write it on the agent itself'],
  [/^generationconfig$/, "write its fields directly under the provider's name"],
  [/^(?:n|candidatecount)$/, 'Belay asks for one answer'],
  [/^(?:baseurl|apibase|apikey|(?:extra)?headers|extrabody)$/, 'it belongs under models.providers in belay.yaml'],
  [
    /^(?:store|background|conversation|previousresponseid|cachedcontent|cachecontrol|truncation)$/,
    'Belay keeps the conversation itself',
  ],
];

const optionsOfProvider = z
  .custom<Json>(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
    'must be a mapping: options go under their provider\'s name, as in "openai: { seed: 7 }"',
  )
  .meta({ type: 'object' })
  .pipe(named(anyValue))
  .superRefine((options, context) => {
    for (const name of Object.keys(options)) {
      const rule = RESERVED.find(([names]) => names.test(name.toLowerCase().replace(/[_-]/g, '')))?.[1];
      if (rule) context.addIssue({ code: 'custom', path: [name], message: `cannot be set here: ${rule}` });
    }
  });

export const modelKeys = z.object({
  model: modelChoice
    .optional()
    .describe('provider/model, an alias or a well-known name, or a list to fall back on. Default: models.default.'),
  temperature: z.number().min(0).max(2).optional().describe("Default: the provider's."),
  top_p: z.number().min(0).max(1).optional().describe("Default: the provider's."),
  reasoning: z.enum(REASONING_LEVELS).optional().describe('How much the model thinks before it answers.'),
  provider_options: named(optionsOfProvider).optional().describe("More fields of the request, by the provider's name."),
});

/** For the agent's entry in the plan. Most agents set none, and get no field. */
export function samplingOf(written: z.output<typeof modelKeys>): { sampling?: Sampling } {
  const { temperature, top_p, reasoning, provider_options } = written;
  const sampling = {
    ...(temperature !== undefined && { temperature }),
    ...(top_p !== undefined && { top_p }),
    ...(reasoning && { reasoning }),
    ...(provider_options && { provider_options }),
  };
  return Object.keys(sampling).length === 0 ? {} : { sampling };
}
