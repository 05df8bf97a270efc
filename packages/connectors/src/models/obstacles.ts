import { AGENT, type ModelSettings, type ServerSettings, type ServiceSettings } from '@belay/runtime';
import { listBlocks, type Plan, serversUsed } from '@belay/workflow-model';
import type { Refusal } from '../failure.ts';
import { chooseModel, chooseModerator } from './choose-model.ts';

interface Options {
  readonly models: ModelSettings;
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

type Obstacle = Pick<Refusal, 'code' | 'message'>;

/** Finds a model or a key that a plan needs and the settings lack. Every run asks, so each plan is walked once. */
export function modelObstacles(options: Options): (plan: Plan) => Obstacle | undefined {
  const known = new WeakMap<Plan, Obstacle | undefined>();
  return (plan) => {
    if (!known.has(plan)) known.set(plan, findObstacle(plan, options));
    return known.get(plan);
  };
}

function findObstacle(plan: Plan, options: Options): Obstacle | undefined {
  const names = [...(plan.models ?? []), ...(usesAgentServer(plan, options) ? [null] : [])];
  const moderates = listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'moderation');
  const needs = [
    ...names.map((name) => chooseModel(options.models, name)),
    ...(moderates ? [chooseModerator(options.models)] : []),
  ];
  const refusal = needs.find((need) => 'kind' in need);
  return refusal && { code: refusal.code, message: refusal.message };
}

function usesAgentServer(plan: Plan, { servers, services }: Options): boolean {
  if (servers.has(AGENT) || plan.servers?.some(({ name }) => name === AGENT)) return false;
  const bindings = new Map([...services].map(([name, service]) => [name, service.kind === 'mcp' ? service : {}]));
  return serversUsed(plan, bindings).includes(AGENT);
}
