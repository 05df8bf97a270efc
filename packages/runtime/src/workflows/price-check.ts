// A budget of cost can be kept only if every model that the run may ask has a price.
import { type Diagnostic, listBlocks, type Plan, Report, serversUsed } from '@belay/workflow-model';
import { findModels, infoOf, type Model } from '../model-names.ts';
import type { ModelSettings, ServerSettings, ServiceSettings } from '../ports/operator-settings.ts';
import { AGENT } from '../ports/tools.ts';

export interface PriceSettings {
  readonly models: ModelSettings;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
  readonly guides?: { readonly judge: 'human' | 'model' };
}

/** The models that a plan's own calls may ask, as it names them, with null for the default. */
export function modelsNamed(plan: Plan, settings: PriceSettings): (string | null)[] {
  return [...(plan.models ?? []), ...(usesAgentServer(plan, settings) ? [null] : [])];
}

function usesAgentServer(plan: Plan, { servers, services }: PriceSettings): boolean {
  if (servers.has(AGENT) || plan.servers?.some(({ name }) => name === AGENT)) return false;
  const bindings = new Map([...services].map(([name, service]) => [name, service.kind === 'mcp' ? service : {}]));
  return serversUsed(plan, bindings).includes(AGENT);
}

/** `workflow` is the child that uses the model. */
export function missingPrice({ provider, id }: Model, workflow?: string): { code: string; message: string } {
  const name = `${provider.name}/${id}`;
  const user = workflow === undefined ? '' : `, which the workflow "${workflow}" uses,`;
  const message = `The model "${name}"${user} has no price, so a budget of cost cannot be kept. Give it a "price" under models.info in belay.yaml.`;
  return { code: 'no_price', message };
}

/** A name that finds no model is left to the check for missing models. */
export function unpricedModels(plan: Plan, settings: PriceSettings): Model[] {
  const { models, guides } = settings;
  const judges =
    plan.format === 'guide' &&
    guides?.judge === 'model' &&
    listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'model');
  const found = [...modelsNamed(plan, settings), ...(judges && !plan.models ? [null] : [])].flatMap((name) => {
    const named = findModels(models, name ?? models.default ?? []);
    return 'hint' in named ? [] : named.filter((model) => !infoOf(models, model).price);
  });
  return [...new Map(found.map((model) => [`${model.provider.name}/${model.id}`, model])).values()];
}

/** Checks a plan's budget against its own models, and those of all the workflows beneath it that `find` knows. */
export async function checkPrices(
  plan: Plan,
  settings: PriceSettings,
  find: (workflow: string) => Promise<Plan | null | undefined>,
  file?: string,
): Promise<readonly Diagnostic[]> {
  if (plan.budget?.cost === undefined) return [];
  const report = new Report(file);
  // The loop also visits the entries that it adds.
  const family = new Map<string, Plan | null | undefined>([[plan.id, plan]]);
  for (const [id, member] of family) {
    if (!member) continue;
    for (const model of unpricedModels(member, settings)) {
      const hint = `Write models: { info: { "${model.provider.name}/${model.id}": { price: { input: …, output: … } } } }, or limit only "tokens".`;
      report.error(plan.budget.site, { ...missingPrice(model, member === plan ? undefined : id), hint });
    }
    for (const child of childrenOf(member)) if (!family.has(child)) family.set(child, await find(child));
  }
  return report.findings().errors;
}

function childrenOf(plan: Plan): string[] {
  return listBlocks(plan.root).flatMap((block) =>
    block.kind === 'call' && block.target.kind === 'workflow' ? [block.target.workflow] : [],
  );
}
