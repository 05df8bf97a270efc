import type { CallOutcome } from '@belay/engine';
import type { CallRequest, ModelSettings, ProviderSettings, ServerTransport } from '@belay/runtime';
import type { ModelMock } from '@belay/testkit';
import type { TurnRequest, TurnResult } from '@belay/workflow-model';
import { caller, open } from './harness.ts';

/** One provider for each wire format, all of them the mock. */
export function modelsAt(
  { url, key }: Pick<ModelMock, 'url' | 'key'>,
  changes: Partial<ModelSettings> = {},
): ModelSettings {
  const shared = { baseUrl: `${url}/v1`, apiKey: key, keyVariable: 'THE_KEY' };
  const providers: Record<string, ProviderSettings> = {
    openai: { ...shared, type: 'openai', usesResponses: true },
    'openai-chat': { ...shared, type: 'openai' },
    anthropic: { ...shared, type: 'anthropic' },
    google: { ...shared, type: 'google', baseUrl: `${url}/v1beta` },
    zai: { ...shared, type: 'zai' },
    local: { type: 'openai-compatible', baseUrl: shared.baseUrl },
    azure: { type: 'openai', baseUrl: shared.baseUrl, unsetVariable: 'AZURE_KEY' },
    keyless: { type: 'openai', baseUrl: shared.baseUrl, keyVariable: 'OTHER_KEY' },
  };
  return {
    default: 'local/small',
    moderation: 'openai',
    aliases: new Map(),
    providers: new Map(Object.entries(providers)),
    zaiModel: 'glm-4',
    ...changes,
  };
}

const PLAIN: TurnRequest = {
  model: null,
  instructions: null,
  prompt: 'Where is my order?',
  tools: [],
  output_schema: null,
  max_turns: null,
  max_tokens: null,
  stream: true,
  history: [],
};

export const LOOKUP = {
  kind: 'service',
  name: 'lookup',
  description: 'Finds an order.',
  schema: { type: 'object', properties: { order: { type: 'string' } }, required: ['order'] },
  service: 'Orders',
  method: 'find',
  requires_approval: false,
} as const;

export function openModels(mock: ModelMock, options: Parameters<typeof open>[1] = {}, transport?: ServerTransport) {
  const opened = open(transport, { ...options, connectors: { models: modelsAt(mock), ...options.connectors } });
  const pieces: string[] = [];
  const attempt = (
    request: Partial<TurnRequest> = {},
    rest: Partial<CallRequest> = {},
    from = caller(),
  ): Promise<CallOutcome> =>
    opened.send(
      { kind: 'model' },
      { ...PLAIN, ...request },
      { onText: (text) => void pieces.push(text), ...rest },
      from,
    );
  async function turn(request: Partial<TurnRequest> = {}, from = caller()): Promise<TurnResult> {
    const outcome = await attempt(request, {}, from);
    if (outcome.kind !== 'result') throw new Error(`The turn failed: ${JSON.stringify(outcome)}`);
    // Through text, as the journal keeps it.
    return JSON.parse(JSON.stringify(outcome.value));
  }
  return { ...opened, pieces, attempt, turn };
}
