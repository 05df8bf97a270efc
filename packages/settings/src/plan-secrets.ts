import { type Expression, type InlineServer, listBlocks, type Plan, type Template } from '@belay/workflow-model';
import type { Environment } from './environment.ts';
import { type NamedSecret, type SecretLists, Secrets } from './secrets.ts';

/** The secrets that a workflow's own calls, servers and webhooks take from the environment, by the rules of belay.yaml. */
export function secretsOfPlan(plan: Plan, env: Environment, lists: SecretLists): NamedSecret[] {
  const secrets = new Secrets();
  const read = (name: string) => (Object.hasOwn(env, name) && env[name]) || '';
  for (const trigger of plan.triggers ?? []) {
    if (trigger.kind === 'webhook') secrets.addKey(trigger.variable, read(trigger.variable));
  }
  for (const name of plan.env) {
    secrets.addVariable(name, read(name), name);
    secrets.addEntry(name, read(name));
  }
  // As a header's name does, an argument's name can say that its variable is secret.
  for (const block of plan.env.length > 0 ? listBlocks(plan.root) : []) {
    if (block.kind !== 'call') continue;
    for (const [key, name] of variablesByKey(block.arguments, '')) secrets.addEntry(key, read(name));
  }
  for (const server of plan.servers ?? []) addServer(secrets, server, read);
  return secrets.list(lists);
}

function addServer(secrets: Secrets, server: InlineServer, read: (name: string) => string): void {
  const fill = (template: Template, key?: string) => {
    for (const part of template) if (typeof part !== 'string') secrets.addVariable(part.env, read(part.env), key);
    return template.map((part) => (typeof part === 'string' ? part : read(part.env))).join('');
  };
  if (server.kind === 'http') secrets.addUrl(fill(server.url));
  else secrets.addArguments([server.command, ...server.args].map((template) => fill(template)));
  for (const [key, template] of server.kind === 'http' ? server.headers : server.env) {
    secrets.addEntry(key, fill(template, key));
  }
}

/** Each variable that the arguments read, with the key that it stands under. */
function variablesByKey(expression: Expression, key: string): (readonly [key: string, name: string])[] {
  if (expression.kind === 'env') return [[key, expression.name]];
  if (expression.kind === 'object') return expression.fields.flatMap(([field, value]) => variablesByKey(value, field));
  if (expression.kind === 'list') return expression.items.flatMap((item) => variablesByKey(item, key));
  return expression.kind === 'text' ? expression.parts.flatMap((part) => variablesByKey(part, key)) : [];
}
