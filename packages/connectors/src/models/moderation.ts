import type { CallOutcome } from '@belay/engine';
import type { NamedProvider, PreparedCall, Unprepared } from '@belay/runtime';
import { asText, parseJson } from '@belay/workflow-model';
import { z } from 'zod';
import { chooseModerator } from './choose-model.ts';
import type { ModelContext } from './model-context.ts';
import { Exchange } from './wire/exchange.ts';

const MODEL = 'omni-moderation-latest';

const answerSchema = z.object({
  results: z.array(z.object({ flagged: z.boolean(), categories: z.record(z.string(), z.unknown()).nullish() })).min(1),
});

export function prepareModeration(context: ModelContext): PreparedCall | Unprepared {
  const provider = chooseModerator(context.settings);
  if ('kind' in provider) return provider;
  return {
    kind: 'prepared',
    policy: { repeatable: true },
    send: (request) =>
      context.deadlines.run(`The provider "${provider.name}"`, request, (signal) =>
        moderate(context, provider, asText(request.arguments.input ?? ''), signal),
      ),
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
  const results = answerSchema.safeParse(parseJson(text)).data?.results;
  if (results === undefined) {
    const message = `The provider "${provider.name}" gave no verdict at /moderations. Set models.moderation in belay.yaml to one that does.`;
    return { kind: 'refused', code: 'model_error', message };
  }
  const names = results.flatMap(({ categories }) =>
    Object.entries(categories ?? {}).flatMap(([name, applies]) => (applies === true ? [name] : [])),
  );
  return {
    kind: 'result',
    value: { flagged: results.some(({ flagged }) => flagged), categories: [...new Set(names)] },
  };
}
