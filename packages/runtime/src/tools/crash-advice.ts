// Says which of a workflow's calls would need a person after a crash. The engine's own rules decide that. This file only
// gathers what a worker would know of each call, and finds the words.
import {
  type CallPolicy,
  findReconcileRule,
  isAnnotatedSafe,
  isRepeatable,
  policyWith,
  reconcilerOf,
  targetName,
  withReconciling,
} from '@belay/engine';
import {
  type CallTarget,
  type CatalogTool,
  type Diagnostic,
  isJsonObject,
  type Plan,
  probeTarget,
  type ReconcileRule,
  type ToolCatalog,
} from '@belay/workflow-model';
import { listPossibleCalls, type PossibleCall, resolveToolName } from '@belay/workflow-model/lock';
import type { AgentSettings, ServerSettings, ServiceSettings } from '../ports/operator-settings.ts';
import { hidesOwnServer, takesAnyMethod } from './http-services.ts';

const MOST_ADVISED = 100;
const MOST_NAMED = 3;
const KEY_ARGUMENT = /^(idempotenc[ey][-_]?(key|token)|(client[-_]?)?request[-_]?(id|token)|client[-_]?token)$/i;

export interface AdviceSources {
  /** Only the agents that the workflow's namespace may use. */
  readonly settings: {
    readonly agents: ReadonlyMap<string, AgentSettings>;
    readonly servers: ReadonlyMap<string, ServerSettings>;
    readonly services: ReadonlyMap<string, ServiceSettings>;
  };
  readonly catalog: ToolCatalog;
  readonly builtIn: readonly string[];
  /** The catalog is from the servers themselves, and not from a lock. */
  readonly isLive?: boolean;
}

type Sources = AdviceSources & { readonly plan: Plan };
type Advice = Pick<Diagnostic, 'code' | 'message' | 'hint'>;
type Target = Extract<CallTarget, { kind: 'tool' | 'service' | 'a2a' | 'handoff' }>;

interface Facts {
  readonly policy: CallPolicy;
  readonly tool?: CatalogTool | undefined;
  /** Its annotations would count, and are not known. */
  readonly isUnknown?: boolean;
  /** The workflow defines its server, so the settings say nothing of it. */
  readonly isOwn?: boolean;
}

/** One entry for each such call, in the order of the file. */
export function adviseOnCrashes(plan: Plan, given: AdviceSources, file: string | null = null): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  for (const call of listPossibleCalls(plan)) {
    if (found.size >= MOST_ADVISED) break;
    // With `on_unknown: fail`, the author has chosen a failure over a person.
    const advice = call.options.onUnknown === 'fail' ? undefined : adviseOn(call, { ...given, plan });
    const { line, column, path } = call.site;
    if (advice) found.set(`${line}:${column} ${advice.message}`, { ...advice, file, line, column, path });
  }
  return [...found.values()].toSorted((a, b) => a.line - b.line || a.column - b.column);
}

function adviseOn(call: PossibleCall, sources: Sources): Advice | undefined {
  const { target } = call;
  const { catalog, settings } = sources;
  switch (target.kind) {
    case 'service':
    case 'a2a':
    case 'handoff':
      return judge(target, call, sources);
    case 'any_agent':
      return judgeAll(
        [...settings.agents.keys()].map((agent) => ({ kind: 'handoff', agent })),
        call,
        sources,
      );
    case 'tool': {
      const { server, tool } = target;
      if (tool !== null) return judge({ kind: 'tool', server, tool }, call, sources);
      const names = toolsOf(catalog, server).map(({ name }) => name);
      const all = names.length > 0 ? names : ['*'];
      return judgeAll(
        all.map((name) => ({ kind: 'tool', server, tool: name })),
        call,
        sources,
      );
    }
    case 'named': {
      const found = resolveToolName(target.name, catalog);
      if (found.kind === 'found')
        return judge({ kind: 'tool', server: found.server, tool: found.tool.name }, call, sources);
      const server = [...catalog.keys()].find((name) => target.name.startsWith(`${name}-`));
      if (server === undefined) return notKnown(target.name, sources);
      return judge({ kind: 'tool', server, tool: target.name.slice(server.length + 1) }, call, sources);
    }
    default:
      return undefined;
  }
}

/** One entry for a place that stands for many calls, such as `server.*`. */
function judgeAll(targets: readonly Target[], call: PossibleCall, sources: Sources): Advice | undefined {
  const [first, ...others] = targets.flatMap((target) => {
    const advice = judge(target, call, sources);
    return advice ? [{ advice, name: targetName(target) }] : [];
  });
  if (!first || others.length === 0) return first?.advice;
  const names = others.slice(0, MOST_NAMED).map(({ name }) => name);
  const more = others.length > MOST_NAMED ? ` and ${others.length - MOST_NAMED} more` : '';
  return { ...first.advice, message: `${first.advice.message} See also ${names.join(', ')}${more}.` };
}

function judge(target: Target, call: PossibleCall, sources: Sources): Advice | undefined {
  const { options } = call;
  const facts = factsOf(target, sources);
  const { policy } = facts;
  if (isRepeatable(policy, options)) return undefined;
  const name = targetName(target);
  const say = (code: string, why: string, hint: string) => ({
    code,
    message: `After a crash, ${name} needs a person${why}.`,
    hint,
  });
  const rule = findReconcileRule(sources.settings, target) ?? options.reconcile;
  if (!rule) {
    const isStated = (policy.repeatable ?? options.repeatable) !== undefined;
    if (isStated)
      return say(
        'not_repeatable',
        '',
        `Add "reconcile"${policy.repeatable === false || call.isOffered ? ' in belay.yaml' : ''}.`,
      );
    if (facts.isUnknown) return notKnown(name, sources);
    const unless = 'agent' in target ? ', unless its card says that it ignores a repeated message' : '';
    return say('not_repeatable', unless, mendFor(facts, call));
  }
  const probe = probeTarget(target, rule);
  const ofProbe = probe && factsOf(probe, sources);
  if (probe && ofProbe && !ofProbe.isUnknown && !isRepeatable(ofProbe.policy, {}))
    return say(
      'unsafe_probe',
      `, since its probe ${targetName(probe)} is not repeatable`,
      'If the probe only reads, give it "repeatable: true" in belay.yaml.',
    );
  const ifLost = ' if its probe finds nothing';
  if (reconcilerOf(policy, options) === 'step_without_repeat')
    return say(
      'no_retry_after',
      ifLost,
      'belay.yaml says "repeatable: false", so put "reconcile" there, with "retry_after".',
    );
  return rule.retryAfterMs === undefined ? say('no_retry_after', ifLost, mendRule(rule, sources)) : undefined;
}

/** A rule that is borrowed from a service loses its `retry_after` if this call puts the key elsewhere. */
function mendRule({ server, happened }: ReconcileRule, { settings }: Sources): string {
  const methods = server === undefined ? [] : [...(settings.services.get(server)?.methods.values() ?? [])];
  const lender = methods.find(
    ({ reconcile }) => reconcile?.happened === happened && reconcile.retryAfterMs !== undefined,
  );
  return lender?.idempotencyArgument === undefined
    ? 'Add "retry_after" to its "reconcile".'
    : `Call it through the service ${server}, or give it "idempotency_argument: ${lender.idempotencyArgument}" too.`;
}

function mendFor({ tool, isOwn }: Facts, { isOffered }: PossibleCall): string {
  if (isAnnotatedSafe(tool?.annotations, true))
    return isOwn
      ? 'Its annotations count only if its server is in belay.yaml. Move it there.'
      : 'Its server calls it safe to repeat. If you believe that, set "trust_annotations: true" in belay.yaml.';
  const properties = tool?.inputSchema.properties;
  const key = isJsonObject(properties) && Object.keys(properties).find((name) => KEY_ARGUMENT.test(name));
  if (key && !isOwn)
    return `If it honours "${key}", set "idempotency_argument: ${key}" in belay.yaml. If not, add "reconcile".`;
  return `Add "reconcile"${isOffered ? ' in belay.yaml' : ''}, or "repeatable: true" if a repeat does no harm.`;
}

function notKnown(name: string, { isLive }: Sources): Advice {
  return {
    code: 'tool_not_known',
    message: `After a crash, ${name} may need a person: its annotations are not known.`,
    hint: isLive ? 'Check again when its server lists it.' : 'Run "belay lock".',
  };
}

function factsOf(target: Target, sources: Sources): Facts {
  const facts = statedFacts(target, sources);
  return { ...facts, policy: withReconciling(facts.policy, sources.settings, target) };
}

function statedFacts(target: Target, sources: Sources): Facts {
  const { agents, services } = sources.settings;
  if (target.kind === 'tool') return toolFacts(target.server, target.tool, sources, true);
  if (target.kind !== 'service') return { policy: policyWith({}, agents.get(target.agent)) };
  const service = services.get(target.service);
  const below =
    service?.kind === 'module'
      ? { policy: {} }
      : toolFacts(service?.server ?? target.service, target.method, sources, !service);
  return { ...below, policy: policyWith(below.policy, service?.methods.get(target.method)) };
}

function toolFacts(
  server: string,
  name: string,
  { plan, settings, catalog, builtIn }: Sources,
  mayBeOwn: boolean,
): Facts {
  const entry = settings.servers.get(server);
  const tool = toolsOf(catalog, server).find((listed) => listed.name === name);
  if (mayBeOwn && !hidesOwnServer(entry) && plan.servers?.some((own) => own.name === server))
    return { policy: {}, tool, isOwn: true };
  if (!entry && builtIn.includes(server)) return { policy: { annotatedSafe: true } };
  const rules = entry?.tools.get(name);
  const trust = entry?.trustAnnotations ?? true;
  // A method that is declared by hand needs no listing: its verb says all.
  const verb = rules?.request?.verb ?? (takesAnyMethod(entry) ? 'POST' : undefined);
  const annotations = verb === undefined ? tool?.annotations : { readOnlyHint: verb === 'GET' || verb === 'HEAD' };
  return {
    policy: policyWith({ annotatedSafe: isAnnotatedSafe(annotations, trust) }, rules),
    tool,
    isUnknown: !tool && verb === undefined && trust !== false,
  };
}

function toolsOf(catalog: ToolCatalog, server: string): readonly CatalogTool[] {
  const listing = catalog.get(server);
  return listing?.status === 'up' ? listing.tools : [];
}
