import { findModels, findProvider, type Model, type ModelSettings, type NamedProvider } from '@belay/runtime';
import { BelayError } from '@belay/workflow-model';
import type { Refusal } from '../failure.ts';

const NO_DEFAULT =
  'No default model is set. Name one in belay.yaml, such as `models: { default: gpt-4o }` with OPENAI_API_KEY set, or `models: { default: ollama/llama3.2 }`.';

/**
 * Finds the models that a workflow names, or returns why one of them cannot be called. Null means the default.
 */
export function chooseModels(
  settings: ModelSettings,
  written: string | readonly string[] | null,
): [Model, ...Model[]] | Refusal {
  const name = written ?? settings.default;
  if (name === undefined) return refusal('no_model', NO_DEFAULT);
  const models = findModels(settings, name);
  if ('hint' in models) return refusal('unknown_model', `${models.message} ${models.hint}`);
  const problems = models.map((model) => {
    const shown = models.length === 1 && typeof name === 'string' ? name : nameOf(model);
    return keyProblem(model.provider, `The ${written === null ? 'default ' : ''}model "${shown}"`);
  });
  return problems.find(Boolean) ?? models;
}

export function chooseModerator(settings: ModelSettings): NamedProvider | Refusal {
  const provider = findProvider(settings, settings.moderation);
  if ('hint' in provider) return refusal('unknown_model', `${provider.message} ${provider.hint}`);
  return keyProblem(provider, 'The moderation check (models.moderation)') ?? provider;
}

/**
 * Checks the default model's settings. A process that makes calls runs this before it starts. Throws a `BelayError`.
 */
export function checkDefaultModel(settings: ModelSettings): void {
  const model = settings.default === undefined ? undefined : chooseModels(settings, null);
  if (model && 'kind' in model) throw new BelayError('bad_settings', model.message);
}

export function keyPlace({ name, keyVariable, apiKey, headers }: NamedProvider): string {
  return keyVariable ?? `models.providers.${name}.${headers && !apiKey ? 'headers' : 'api_key'} in belay.yaml`;
}

export function nameOf({ provider, id }: Model): string {
  return `${provider.name}/${id}`;
}

function keyProblem(provider: NamedProvider, user: string): Refusal | undefined {
  const { name, apiKey, keyVariable, unsetVariable } = provider;
  if (unsetVariable !== undefined) {
    const message = `${user} needs the provider "${name}", whose settings use the environment variable ${unsetVariable}, which is not set. Set it where the worker runs.`;
    return refusal('missing_variable', message);
  }
  if (apiKey === undefined && keyVariable !== undefined) {
    const message = `${user} needs a key for the provider "${name}", and the environment variable ${keyVariable} is not set. Set it where the worker runs.`;
    return refusal('missing_variable', message);
  }
  if (!/[^\x20-\x7e]/.test(apiKey ?? '')) return undefined;
  return refusal(
    'bad_model_key',
    `The key in ${keyPlace(provider)} holds a line break or another character that no key has. Copy it again.`,
  );
}

function refusal(code: string, message: string): Refusal {
  return { kind: 'refused', code, message };
}
