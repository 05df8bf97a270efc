import { listBlocks, type Plan, type Template } from '@belay/workflow-model';

const startsChildren = new WeakMap<Plan, boolean>();

export function callsWorkflows(plan: Plan): boolean {
  const calls =
    startsChildren.get(plan) ??
    listBlocks(plan.root).some((block) => block.kind === 'call' && block.target.kind === 'workflow');
  startsChildren.set(plan, calls);
  return calls;
}

export function templatesOf(server: NonNullable<Plan['servers']>[number]): Template[] {
  if (server.kind === 'http') return [server.url, ...server.headers.map(([, value]) => value)];
  return [server.command, ...server.args, ...server.env.map(([, value]) => value)];
}

export function variablesIn(templates: readonly Template[]): string[] {
  return templates.flat().flatMap((part) => (typeof part === 'string' ? [] : [part.env]));
}

export function webhookVariables({ triggers = [] }: Plan): string[] {
  return triggers.flatMap((trigger) => (trigger.kind === 'webhook' ? [trigger.variable] : []));
}
