import { type ModelSettings, modelsNamed, type ServerSettings, type ServiceSettings } from '@belay/runtime';
import { listBlocks, type Plan } from '@belay/workflow-model';
import type { Refusal } from '../failure.ts';
import { chooseModels, chooseModerator } from './choose-model.ts';
import { refuseOptions } from './wire/provider-options.ts';

interface Options {
  readonly models: ModelSettings;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

type MissingModel = Pick<Refusal, 'code' | 'message'>;

/**
 * Finds a model or an API key that a plan needs and the settings lack, or a provider option that it may not set. This
 * is checked for every run, so the result is cached for each plan.
 */
export function missingModelCheck(options: Options): (plan: Plan) => MissingModel | undefined {
  const known = new WeakMap<Plan, MissingModel | undefined>();
  return (plan) => {
    if (!known.has(plan)) known.set(plan, findMissingModel(plan, options));
    return known.get(plan);
  };
}

function findMissingModel(plan: Plan, options: Options): MissingModel | undefined {
  const names = modelsNamed(plan, options);
  const moderates = listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'moderation');
  const needs = [
    ...names.map((name) => chooseModels(options.models, name)),
    ...(moderates ? [chooseModerator(options.models)] : []),
  ];
  const refusal =
    needs.find((need) => 'kind' in need) ??
    plan.providerOptions
      ?.map((provider_options) => refuseOptions(options.models, { provider_options }, plan.trusted === true))
      .find(Boolean);
  return refusal && { code: refusal.code, message: refusal.message };
}
