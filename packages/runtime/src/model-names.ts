import { didYouMean } from '@belay/workflow-model';
import type { ModelChoice, ModelInfo, ModelSettings, ProviderSettings } from './ports/operator-settings.ts';

export interface NamedProvider extends ProviderSettings {
  readonly name: string;
}

export interface Model {
  readonly provider: NamedProvider;
  /** The model's id at its provider. */
  readonly id: string;
}

interface Unknown {
  readonly message: string;
  readonly hint: string;
}

const WELL_KNOWN: readonly (readonly [pattern: RegExp, provider: string])[] = [
  [/^(?:ft:)?(?:gpt-|chatgpt-|o\d+(?:$|[-:]))/i, 'openai'],
  [/^claude-/i, 'anthropic'],
  [/^gemini-/i, 'google'],
  [/^glm-/i, 'zai'],
];

/** Reads an alias, `provider/model`, a well-known name, `zai` alone, or a list of those. Each model comes once. */
export function findModels(settings: ModelSettings, written: ModelChoice): [Model, ...Model[]] | Unknown {
  const models: Model[] = [];
  for (const name of followAliases(settings.aliases, written)) {
    const model = readName(settings, name);
    if ('hint' in model) return model;
    if (!models.some(({ provider, id }) => provider.name === model.provider.name && id === model.id))
      models.push(model);
  }
  const [first, ...others] = models;
  return first ? [first, ...others] : { message: 'The list of models is empty.', hint: 'Name at least one.' };
}

/** The first of `findModels`. */
export function findModel(settings: ModelSettings, written: ModelChoice): Model | Unknown {
  const found = findModels(settings, written);
  return 'hint' in found ? found : found[0];
}

function readName(settings: ModelSettings, name: string): Model | Unknown {
  if (name === 'zai') return modelOf(settings, 'zai', settings.zaiModel);
  const [, provider, id] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  if (provider !== undefined && id !== undefined) return modelOf(settings, provider, id);
  const owner = WELL_KNOWN.find(([pattern]) => pattern.test(name))?.[1];
  if (owner !== undefined) return modelOf(settings, owner, name);
  const others = [...settings.aliases.keys()].filter((alias) => alias !== name);
  const example = settings.providers.has(name) ? `${name}/MODEL` : `ollama/${name}`;
  return {
    message: `Belay cannot tell which provider has the model "${name}".`,
    hint:
      didYouMean(name, others) ??
      `Write it as provider/model, such as ${example}, or add it to models.aliases in belay.yaml.`,
  };
}

/** What `models.info` says of a model. */
export function infoOf({ info }: ModelSettings, { provider, id }: Model): ModelInfo {
  return info?.get(`${provider.name}/${id}`) ?? {};
}

export function findProvider({ providers }: ModelSettings, name: string): NamedProvider | Unknown {
  const provider = providers.get(name);
  if (provider) return { ...provider, name };
  const known = [...providers.keys()];
  return {
    message: `There is no model provider "${name}".`,
    hint: didYouMean(name, known) ?? `Choose from ${known.join(', ')}, or add it to models.providers in belay.yaml.`,
  };
}

function modelOf(settings: ModelSettings, name: string, id: string): Model | Unknown {
  const provider = findProvider(settings, name);
  return 'hint' in provider ? provider : { provider, id };
}

/** An alias may name other aliases. Within its own meaning, its name is a model's, so a cycle ends. */
function followAliases(aliases: ModelSettings['aliases'], written: ModelChoice): string[] {
  const finished = new Set<string>();
  const follow = (name: string, within: readonly string[]): string[] => {
    const meaning = aliases.get(name);
    if (meaning === undefined || within.includes(name)) return [name];
    if (finished.has(name)) return [];
    const names = [meaning].flat().flatMap((inner) => follow(inner, [...within, name]));
    finished.add(name);
    return names;
  };
  return [written].flat().flatMap((name) => follow(name, []));
}
