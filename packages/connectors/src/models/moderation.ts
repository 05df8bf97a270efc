import type { CallOutcome } from '@belay/engine';
import type { NamedProvider, PreparedCall, Unprepared } from '@belay/runtime';
import { infoOf } from '@belay/runtime';
import { asText, parseJson } from '@belay/workflow-model';
import { z } from 'zod';
import { chooseModerator } from './choose-model.ts';
import { costOf, NO_TOKENS, tokenCount } from './metering.ts';
import type { ModelContext } from './model-context.ts';
import { Exchange } from './wire/exchange.ts';

const MODEL = 'omni-moderation-latest';

const answerSchema = z.object({
  usage: z.object({ prompt_tokens: z.unknown() }).optional().catch(undefined),
  results: z.array(z.object({ flagged: z.boolean(), categories: z.record(z.string(), z.unknown()).nullish() })).min(1),
});

export function prepareModeration(context: ModelContext): PreparedCall | Unprepared {
  const provider = chooseModerator(context.settings);
  if ('kind' in provider) return provider;
  return {
    kind: 'prepared',
    policy: { repeatable: true },
    async send(request) {
      const model = { provider, id: MODEL };
      const refusal = await request.meter?.admit(model, true);
      if (refusal) return refusal;
      const end = request.meter?.start({ model, operation: 'moderation' });
      const ending: CallOutcome = await context.deadlines.run(`The provider "${provider.name}"`, request, (signal) =>
        moderate(context, provider, asText(request.arguments.input ?? ''), signal),
      );
      const { usage, ...outcome } = ending;
      const { price } = infoOf(context.settings, model);
      // Moderation is often free, and then reports no tokens. It has a usage only if it has been given a price.
      const estimate = price && usage ? Math.ceil(asText(request.arguments.input ?? '').length / 4) : 0;
      const tokens = { ...NO_TOKENS, input: usage?.input_tokens ?? 0 };
      const counted = { ...tokens, input: tokens.input || estimate };
      const cost = price ? costOf(counted, price) : 0;
      const failure = outcome.kind === 'result' ? undefined : outcome.kind;
      await end?.({ tokens, spent: { tokens: counted.input, cost }, failure });
      return price && usage && tokens.input > 0 ? { ...outcome, usage: { ...usage, cost } } : outcome;
    },
  };
}

async function moderate(
  context: ModelContext,
  provider: NamedProvider,
  input: string,
  signal: AbortSignal,
): Promise<CallOutcome> {
  const exchange = new Exchange(context, { provider, id: MODEL }, 'models.moderation');
  const headers = {
    'content-type': 'application/json',
    ...(provider.apiKey && { authorization: `Bearer ${provider.apiKey}` }),
  };
  let text: string;
  try {
    const body = JSON.stringify({ model: MODEL, input });
    text = await (
      await exchange.fetch(`${provider.baseUrl}/moderations`, { method: 'POST', headers, body, signal })
    ).text();
  } catch (error) {
    return exchange.explain(error);
  }
  const { results, usage } = answerSchema.safeParse(parseJson(text)).data ?? {};
  if (results === undefined) {
    const message = `The provider "${provider.name}" gave no verdict at /moderations. Set models.moderation in belay.yaml to one that does.`;
    return { kind: 'refused', code: 'model_error', message };
  }
  const names = results.flatMap(({ categories }) =>
    Object.entries(categories ?? {}).flatMap(([name, applies]) => (applies === true ? [name] : [])),
  );
  return {
    kind: 'result',
    usage: { input_tokens: tokenCount(usage?.prompt_tokens), output_tokens: 0 },
    value: { flagged: results.some(({ flagged }) => flagged), categories: [...new Set(names)] },
  };
}
