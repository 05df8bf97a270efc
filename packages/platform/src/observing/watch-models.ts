// Traces and counts requests to models, by OpenTelemetry's semantic conventions for generative AI.
import {
  findModels,
  infoOf,
  type Model,
  type ModelReplyFacts,
  type ModelRequestFacts,
  type ModelSettings,
} from '@belay/runtime';
import type { Metrics } from '../metrics/metrics.ts';
import type { Attributes, Tracer } from '../tracing/open-tracer.ts';

const PROVIDER_NAMES: Partial<Record<Model['provider']['type'], string>> = {
  openai: 'openai',
  anthropic: 'anthropic',
  google: 'gcp.gemini',
};

interface Instruments {
  readonly settings: { readonly models: ModelSettings };
  readonly metrics: Metrics | null;
  readonly tracer: Tracer | null;
}

/** Where a request's span goes, and what the call that makes the request says of itself. */
interface Place {
  readonly parent: string | undefined;
  readonly runId: string;
  readonly attributes: Attributes;
}

export function watchModel(
  { settings, metrics, tracer }: Instruments,
  place: Place,
  request: ModelRequestFacts,
): (reply: ModelReplyFacts) => void {
  const { model, operation } = request;
  const span = tracer?.start({
    ...place,
    name: `${operation} ${model.id}`,
    kind: 'CLIENT',
    attributes: { ...place.attributes, ...requestAttributes(request) },
  });
  return ({ tokens, finishReason, spent, failure }) => {
    const cost = infoOf(settings.models, model).price && spent.cost;
    span?.end(
      {
        'gen_ai.response.finish_reasons': finishReason === undefined ? undefined : [finishReason],
        'gen_ai.usage.input_tokens': tokens?.input || undefined,
        'gen_ai.usage.output_tokens': tokens?.output || undefined,
        'gen_ai.usage.cache_read.input_tokens': tokens?.cacheRead || undefined,
        'gen_ai.usage.cache_creation.input_tokens': tokens?.cacheWrite || undefined,
        'belay.cost': cost,
      },
      failure,
    );
    if (!metrics) return;
    const label = labelOf(settings.models, model);
    if (cost !== undefined) metrics.cost.inc({ model: label }, cost);
    if (!tokens) return;
    metrics.tokensByModel.inc({ model: label, direction: 'input' }, tokens.input);
    metrics.tokensByModel.inc({ model: label, direction: 'output' }, tokens.output);
  };
}

function requestAttributes({
  model,
  operation,
  maxTokens,
  temperature,
  topP,
  wantsJson,
}: ModelRequestFacts): Attributes {
  const { name, type, baseUrl } = model.provider;
  const address = URL.parse(baseUrl);
  return {
    'gen_ai.operation.name': operation,
    'gen_ai.provider.name': PROVIDER_NAMES[type] ?? name,
    'gen_ai.request.model': model.id,
    'gen_ai.request.max_tokens': maxTokens,
    'gen_ai.request.temperature': temperature,
    'gen_ai.request.top_p': topP,
    'gen_ai.output.type': wantsJson ? 'json' : undefined,
    'server.address': address?.hostname,
    'server.port': address ? Number(address.port || (address.protocol === 'https:' ? 443 : 80)) : undefined,
  };
}

/** A workflow can name any model, so only those that the settings name become labels. */
function labelOf(settings: ModelSettings, { provider, id }: Model): string {
  const name = `${provider.name}/${id}`;
  if (settings.info?.has(name)) return name;
  const isNamed = [settings.default ?? [], ...settings.aliases.keys()].some((choice) => {
    const found = findModels(settings, choice);
    return !('hint' in found) && found.some((model) => model.provider.name === provider.name && model.id === id);
  });
  return isNamed ? name : 'other';
}
