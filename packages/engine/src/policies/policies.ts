// Decides what the `policies` of belay.yaml say about a call. Workers, launches, `belay test` and `belay policies check`
// all ask here. The verdict goes into the journal, so a replay never asks again.
import {
  type ApprovalRule,
  BelayError,
  type CallTarget,
  type EnvSlot,
  evaluateCondition,
  fillEnvSlots,
  type Json,
  type JsonObject,
  type Plan,
  withSchemaTypes,
} from '@belay/workflow-model';
import type { CallPolicy } from '../events.ts';
import { type Environment, matchesParts, type NameSettings, type ToolName, ToolNames } from './tool-names.ts';
import { readingsByLiterals } from './untyped-values.ts';

/** It has either `deny` or `approval`. */
export interface PolicyRule {
  readonly name: string;
  readonly tools: readonly string[];
  readonly when?: string | undefined;
  readonly deny?: string | undefined;
  readonly approval?: ApprovalRule | undefined;
}

export interface PolicySettings extends NameSettings {
  readonly policies?: readonly PolicyRule[];
}

export type PolicyCaller = { readonly name: string; readonly roles: readonly string[] };

export interface JudgedCall {
  readonly target: CallTarget;
  readonly arguments: JsonObject;
  /** A retry has several: whoever started each attempt. A rule applies if it does for any of them. */
  readonly callers: readonly PolicyCaller[];
  readonly namespace: string;
  /** The calling workflow, which may define servers of its own. */
  readonly plan?: Plan;
  readonly env?: Environment;
  readonly envSlots?: readonly EnvSlot[] | undefined;
  readonly idempotencyKey?: string;
  /** The tool's input schema, if it is known. */
  readonly schema?: JsonObject | undefined;
}

/** With neither field, the call is allowed. */
export type Verdict = Pick<CallPolicy, 'denied' | 'approvals'>;

const ALLOWED: Verdict = {};
const MOST_CACHED_NAMES = 10_000;
const LONGEST_CACHED_NAME = 300;

const compiled = new WeakMap<PolicySettings, Policies>();

/** Undefined if the settings have no policies, so that calls then pay nothing for them. */
export function policiesOf(settings: PolicySettings): Policies | undefined {
  if (!settings.policies?.length) return undefined;
  const policies = compiled.get(settings) ?? new Policies(settings.policies, new ToolNames(settings));
  compiled.set(settings, policies);
  return policies;
}

export function matchesPattern(pattern: string, name: string): boolean {
  return matchesParts(pattern.split('*'), name);
}

export class Policies {
  readonly names: ToolNames;
  readonly #rules: readonly PolicyRule[];
  readonly #byName = new Map<string, readonly PolicyRule[]>();

  constructor(rules: readonly PolicyRule[], names: ToolNames) {
    this.#rules = rules;
    this.names = names;
  }

  /** Whether any rule names the call's tool. If none does, the caller need not be known. */
  covers(call: Omit<JudgedCall, 'callers'>): boolean {
    return this.#matches(call, filled(call)).size > 0;
  }

  /** Whether the tool's schema could change a verdict that was given without it. */
  dependsOnTypes(call: JudgedCall, schema: JsonObject | undefined): boolean {
    const given = filled(call);
    return schema !== undefined && this.#matches(call, given).size > 0 && withSchemaTypes(given, schema) !== given;
  }

  /** Rules only add up: any denial wins, and otherwise every approval applies. */
  judge(call: JudgedCall): Verdict {
    const given = filled(call);
    const matches = this.#matches(call, given);
    if (matches.size === 0) return ALLOWED;
    const { target, plan, schema, idempotencyKey } = call;
    const keys = idempotencyKey === undefined ? [] : this.names.keyArguments(target, plan);
    const sent = keys.reduce<JsonObject>((args, name) => ({ ...args, [name]: idempotencyKey ?? '' }), given);
    // A tool that wants a number may well read "900" as 900, so a rule is tried on both.
    const typed = schema ? withSchemaTypes(sent, schema) : sent;
    const readings = typed === sent ? [sent] : [sent, typed];
    const callers = call.callers.map(({ name, roles }) => ({ name, roles, namespace: call.namespace }));
    const untyped = this.names.isHttp(target) ? typed : undefined;
    const approvals: ApprovalRule[] = [];
    for (const rule of this.#rules) {
      const names = matches.get(rule);
      if (!names) continue;
      const { name: policy, when, deny, approval } = rule;
      try {
        if (
          when !== undefined &&
          !holds(when, names, readings, callers) &&
          !holdsByLiterals(when, names, untyped, callers)
        )
          continue;
      } catch (error) {
        if (!(error instanceof BelayError)) throw error;
        // The cause may quote a part of a value, which no mask would recognise as a secret.
        const cause = call.envSlots?.length
          ? 'The cause is not shown, since the arguments hold environment variables.'
          : error.message;
        const message = `The policy "${policy}" could not be evaluated, so it denies ${names[0]?.name}. ${cause}`;
        return { denied: { policy, message } };
      }
      if (deny !== undefined) return { denied: { policy, message: `Denied by the policy "${policy}": ${deny}` } };
      approvals.push({ ...approval, policy });
    }
    return approvals.length > 0 ? { approvals } : ALLOWED;
  }

  /** The rules that name the tool, each with the names by which it does. */
  #matches({ target, plan, env = {} }: Omit<JudgedCall, 'callers'>, args: JsonObject): Map<PolicyRule, ToolName[]> {
    const matches = new Map<PolicyRule, ToolName[]>();
    for (const name of this.names.of(target, args, plan, env))
      for (const rule of this.#rulesFor(name)) matches.set(rule, [...(matches.get(rule) ?? []), name]);
    return matches;
  }

  #rulesFor({ name, ignoresCase }: ToolName): readonly PolicyRule[] {
    const key = `${ignoresCase ? 'i' : 'c'}${name}`;
    const known = this.#byName.get(key);
    if (known) return known;
    const fold = (text: string) => (ignoresCase ? text.toLowerCase() : text);
    const rules = this.#rules.filter(({ tools }) => tools.some((pattern) => matchesPattern(fold(pattern), fold(name))));
    if (this.#byName.size >= MOST_CACHED_NAMES) this.#byName.clear();
    if (name.length <= LONGEST_CACHED_NAME) this.#byName.set(key, rules);
    return rules;
  }
}

/** A variable that this process lacks stays as it is written. The process that sends the call judges it again. */
function filled({ arguments: args, envSlots, env = {} }: Omit<JudgedCall, 'callers'>): JsonObject {
  return envSlots?.length ? fillEnvSlots(args, envSlots, (name) => env[name] ?? `\${env:${name}}`) : args;
}

/** Every combination is evaluated, since one that fails must deny even if another has asked only for an approval. */
function holds(when: string, names: readonly ToolName[], readings: readonly JsonObject[], callers: readonly Json[]) {
  let result = false;
  for (const { name, fromPath, ignoresCase } of names)
    for (const tool of ignoresCase ? new Set([name, withLowerCaseMethod(name)]) : [name])
      for (const args of readings)
        for (const caller of callers)
          if (evaluateCondition(when, { args: fromPath ? { ...args, ...fromPath } : args, tool, caller }))
            result = true;
  return result;
}

/** These readings are guesses, so one on which the rule cannot be evaluated denies nothing. */
function holdsByLiterals(
  when: string,
  names: readonly ToolName[],
  args: JsonObject | undefined,
  callers: readonly Json[],
) {
  if (!args) return false;
  return names.some(({ fromPath, ...name }) =>
    readingsByLiterals(when, { ...args, ...fromPath }).some((reading) => {
      try {
        return holds(when, [name], [reading], callers);
      } catch (error) {
        if (error instanceof BelayError) return false;
        throw error;
      }
    }),
  );
}

function withLowerCaseMethod(name: string): string {
  return name.replace(/\..*/s, (method) => method.toLowerCase());
}

/** Adds a verdict to what the settings and the server say of a call. It never takes an approval away. */
export function withVerdict(policy: CallPolicy, { denied, approvals }: Verdict): CallPolicy {
  if (denied) return { ...policy, denied };
  if (!approvals) return policy;
  return { ...policy, requiresApproval: true, approvals: [...(policy.approvals ?? []), ...approvals] };
}

/** The callers of a run, from its row. Most runs store none, since `started_by` says all there is to say. */
export function callersOf(run: {
  readonly startedBy: string;
  readonly callers?: string | null | undefined;
}): PolicyCaller[] {
  const stored: PolicyCaller[] | null = JSON.parse(run.callers ?? 'null');
  return stored ?? [{ name: run.startedBy, roles: [] }];
}

/** What to store for a run that `starter` starts. `earlier` are the callers of the run that it retries. */
export function storedCallers({ name, roles }: PolicyCaller, earlier: readonly PolicyCaller[] = []): string | null {
  if (roles.length === 0 && earlier.every((other) => other.name === name && other.roles.length === 0)) return null;
  const all = [...earlier, { name, roles }].map((caller) => JSON.stringify(caller));
  return `[${[...new Set(all)].join()}]`;
}
