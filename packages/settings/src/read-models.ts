import { isDeepStrictEqual } from 'node:util';
import {
  findModel,
  findModels,
  findProvider,
  type ModelInfo,
  type ModelSettings,
  type ProviderSettings,
} from '@belay/runtime';
import type { DocumentPath, Problem } from '@belay/workflow-model';
import type { z } from 'zod';
import type { Environment } from './environment.ts';
import { expandVariables, type FileReading, reportProblem } from './file-reading.ts';
import type { modelsSchema, providerSchema } from './schema.ts';
import type { Secrets } from './secrets.ts';
import { readEntries, readHeaders, readUrl } from './transport.ts';

type WrittenProvider = z.output<typeof providerSchema>;
type Key = Pick<ProviderSettings, 'apiKey' | 'keyVariable'>;

const OPENAI_URL = 'https://api.openai.com/v1';
const ROUTE = /\/(?:chat\/completions|messages|responses)$/;

const KEY_HEADER = /^(?:authorization|(?:x-(?:goog-)?)?api-key)$/i;

const BUILT_IN = [
  ['openai', 'openai', OPENAI_URL, ['OPENAI_API_KEY']],
  ['anthropic', 'anthropic', 'https://api.anthropic.com/v1', ['ANTHROPIC_API_KEY']],
  ['google', 'google', 'https://generativelanguage.googleapis.com/v1beta', ['GEMINI_API_KEY']],
  ['ollama', 'openai-compatible', 'http://localhost:11434/v1', []],
  ['zai', 'zai', 'https://api.z.ai/api/paas/v4', ['ZHIPU_API_KEY', 'ZAI_API_KEY']],
] as const;

/** The models that are available from environment variables alone, without belay.yaml. */
export function builtInModels(env: Environment, secrets: Secrets): ModelSettings {
  const providers = new Map<string, ProviderSettings>();
  for (const [name, type, baseUrl, variables] of BUILT_IN) {
    for (const variable of variables) secrets.addKey(variable, env[variable]);
    const keyVariable = variables.find((variable) => env[variable]?.trim()) ?? variables[0];
    const apiKey = keyVariable && env[keyVariable]?.trim();
    providers.set(name, {
      type,
      baseUrl,
      ...(type === 'openai' && { usesResponses: true }),
      ...(keyVariable && { keyVariable }),
      ...(apiKey && { apiKey }),
    });
  }
  return { moderation: 'openai', aliases: new Map(), providers, zaiModel: env.ZAI_MODEL_ID?.trim() || 'glm-4' };
}

export function readModels(file: FileReading, written: z.output<typeof modelsSchema>): ModelSettings {
  const builtIn = builtInModels(file.env, file.secrets);
  const providers = new Map(builtIn.providers);
  for (const [name, provider] of Object.entries(written.providers)) {
    providers.set(name, readProvider(file, name, provider, builtIn.providers.get(name)));
  }
  const read = (text: string, ...at: string[]) => expandVariables(file, text, ['models', ...at]).trim();
  const readChoice = (choice: string | string[], ...at: string[]) =>
    typeof choice === 'string' ? read(choice, ...at) : choice.map((name) => read(name, ...at));
  const settings: ModelSettings = {
    ...builtIn,
    ...(written.default !== undefined && { default: readChoice(written.default, 'default') }),
    moderation: read(written.moderation, 'moderation'),
    aliases: new Map(
      Object.entries(written.aliases).map(([alias, name]) => [alias, readChoice(name, 'aliases', alias)]),
    ),
    providers,
  };
  checkNames(file, settings);
  const info = readInfo(file, settings, written.info);
  return info.size === 0 ? settings : { ...settings, info };
}

/** Files each entry under `provider/model`, so that it holds by whichever name the model is called. */
function readInfo(
  file: FileReading,
  settings: ModelSettings,
  written: z.output<typeof modelsSchema>['info'],
): Map<string, ModelInfo> {
  const info = new Map<string, ModelInfo>();
  for (const [name, { context_window: contextWindow, price, images }] of Object.entries(written)) {
    const at = ['models', 'info', name];
    const found = findModels(settings, expandVariables(file, name, at).trim());
    if ('hint' in found) {
      if (!found.message.includes('${')) reportProblem(file, at, { code: 'unknown_model', ...found }, 'key');
      continue;
    }
    const [model, other] = found;
    if (other) {
      const problem = { message: `"${name}" is a list of models.`, hint: 'Give each of them its own entry.' };
      reportProblem(file, at, { code: 'bad_value', ...problem }, 'key');
    }
    const key = `${model.provider.name}/${model.id}`;
    const known = info.get(key) ?? {};
    const added: ModelInfo = {
      ...(contextWindow !== undefined && { contextWindow }),
      ...(images !== undefined && { images }),
      ...(price && {
        price: {
          input: price.input,
          cachedInput: price.cached_input ?? price.input,
          cacheWrite: price.cache_write ?? price.input,
          output: price.output,
        },
      }),
    };
    const both = { ...known, ...added };
    if (!isDeepStrictEqual(both, { ...both, ...known })) {
      const message = `"${name}" is the model ${key}, of which an earlier entry says something else.`;
      reportProblem(file, at, { code: 'duplicate_model', message, hint: 'Keep one of the two.' }, 'key');
    }
    info.set(key, both);
  }
  return info;
}

function readProvider(
  given: FileReading,
  name: string,
  written: WrittenProvider,
  builtIn?: ProviderSettings,
): ProviderSettings {
  const at = ['models', 'providers', name];
  // A variable that is not set is no error here: it stops only what needs this provider.
  const unsetVariable = findUnsetVariable(given, written);
  const file = unsetVariable === undefined ? given : { ...given, needsVariables: false };
  const type = written.type ?? builtIn?.type ?? 'openai-compatible';
  const usual =
    type === builtIn?.type
      ? builtIn.baseUrl
      : type !== 'openai-compatible' && BUILT_IN.find((row) => row[1] === type)?.[2];
  const address = written.base_url === undefined ? usual || '' : readUrl(file, written.base_url, at, 'base_url');
  const [, path = '', search] = /^([^?#]*)(?:\?([^#]*))?/.exec(address) ?? [];
  const baseUrl = path.replace(/\/+$/, '');
  const query = { ...Object.fromEntries(new URLSearchParams(search)), ...readQuery(file, written.query, at) };
  const headers = readHeaders(file, written.headers, at);
  if (written.base_url === undefined && !usual) {
    refuse(file, at, {
      message: 'This provider has no "base_url".',
      hint: 'Add one, such as http://localhost:8080/v1.',
    });
  }
  const route = ROUTE.exec(baseUrl)?.[0];
  if (route !== undefined) {
    const message = `"base_url" ends in ${route}, which Belay adds itself.`;
    refuse(file, [...at, 'base_url'], { message, hint: 'Remove that ending.' });
  }
  if (name.includes('/'))
    refuse(file, at, { message: 'The name of a provider cannot hold a "/".', hint: 'Rename it.' });
  if (written.api !== undefined && type !== 'openai') {
    refuse(file, [...at, 'api'], { message: '"api" applies only to the type openai.', hint: 'Remove it.' });
  }
  // A key among the headers takes the place of the built-in provider's, which is then neither needed nor sent.
  const usualKey: Key = Object.keys(headers).some((header) => KEY_HEADER.test(header)) ? {} : (builtIn ?? {});
  const { apiKey, keyVariable } =
    written.api_key === undefined ? usualKey : readKey(file, written.api_key, [...at, 'api_key']);
  // Proxies that stand in for OpenAI all speak Chat Completions, and only some speak Responses.
  const usesResponses = written.api === undefined ? baseUrl === OPENAI_URL : written.api === 'responses';
  return {
    type,
    baseUrl,
    ...(type === 'openai' && { usesResponses }),
    ...(keyVariable && { keyVariable }),
    ...(apiKey && { apiKey }),
    ...(Object.keys(headers).length > 0 && { headers }),
    ...(Object.keys(query).length > 0 && { query }),
    ...(unsetVariable && { unsetVariable }),
  };
}

function findUnsetVariable(
  file: FileReading,
  { base_url, headers = {}, query = {} }: WrittenProvider,
): string | undefined {
  const texts = [base_url, ...Object.values(headers), ...Object.values(query)].join('\n');
  const isUnset = (use: string) => expandVariables({ ...file, needsVariables: false }, use, []) === use;
  return [...texts.matchAll(/\$\$\{|\$\{\s*(?:env:)?([A-Za-z_]\w*)\s*\}/g)].find(([use]) => isUnset(use))?.[1];
}

function readQuery(file: FileReading, written: WrittenProvider['query'], at: DocumentPath): Record<string, string> {
  const entries = Object.entries(readEntries(file, written, [...at, 'query'], /^[^\s:=&?]+$/));
  const query = Object.fromEntries(entries.map(([name, value]) => [name, value.trim()]));
  // A server may echo a secret as it stood in the address, with its percent signs.
  file.secrets.addUrl(`http://host?${new URLSearchParams(query).toString()}`);
  return query;
}

/** A variable that is not set is no error here: it stops only what needs this provider. */
function readKey(file: FileReading, written: string, at: DocumentPath): Key {
  const unbraced = /^\$([A-Z_][A-Z\d_]*)$/.exec(written.trim())?.[1];
  if (unbraced !== undefined) {
    const message = `Without braces, the text $${unbraced} itself would be sent as the key.`;
    refuse(file, at, { message, hint: `Write "\${${unbraced}}".` });
  }
  const keyVariable = /^\$\{\s*(?:env:)?([A-Za-z_]\w*)\s*\}$/.exec(written.trim())?.[1];
  const apiKey = expandVariables(keyVariable ? { ...file, needsVariables: false } : file, written, at).trim();
  if (keyVariable && apiKey === written.trim()) return { keyVariable };
  file.secrets.addKey('api_key', apiKey);
  return { apiKey, ...(keyVariable && { keyVariable }) };
}

function checkNames(file: FileReading, settings: ModelSettings): void {
  const check = (name: string | undefined, find: typeof findModel | typeof findProvider, ...at: string[]) => {
    const found = name === undefined ? undefined : find(settings, name);
    // A variable that is not set has been reported already, or is not needed.
    if (found === undefined || !('hint' in found) || found.message.includes('${')) return;
    reportProblem(file, ['models', ...at], { code: 'unknown_model', ...found });
  };
  for (const name of [settings.default].flat()) check(name, findModel, 'default');
  check(settings.moderation, findProvider, 'moderation');
  for (const alias of settings.aliases.keys()) check(alias, findModel, 'aliases', alias);
}

function refuse(file: FileReading, at: DocumentPath, problem: Omit<Problem, 'code'>): void {
  reportProblem(file, at, { code: 'bad_provider', ...problem }, 'key');
}
