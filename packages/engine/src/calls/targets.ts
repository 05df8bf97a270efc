import {
  type ApprovalRule,
  BelayError,
  type CallBlock,
  type CallTarget,
  evaluate,
  isJsonList,
  isJsonObject,
  type JsonObject,
  type Scope,
} from '@belay/workflow-model';
import type { CallState } from './call-state.ts';

const NOTHING: JsonObject = {};

/**
 * The call's target, which for a `chosen` one is worked out now. The choice can require an approval, but cannot remove
 * one that the block requires.
 */
export function chooseTarget(
  { target, options }: CallBlock,
  scope: Scope,
): { target: CallTarget; isGated: boolean; inputSchema?: JsonObject; rules?: readonly ApprovalRule[] } {
  if (target.kind !== 'chosen') return { target, isGated: options.requiresApproval === true };
  const choice = evaluate(target.choice, scope);
  const { kind, server, tool, service, method, agent, requires_approval, approvals, input_schema } = isJsonObject(
    choice,
  )
    ? choice
    : NOTHING;
  const isGated = options.requiresApproval === true || requires_approval !== false;
  const gate = { isGated, ...(isJsonList(approvals) && { rules: approvals.filter(isJsonObject) }) };
  if (kind === 'tool' && typeof server === 'string' && typeof tool === 'string')
    return { target: { kind, server, tool, ...(options.dangerous && { dangerous: true }) }, ...gate };
  if (kind === 'service' && typeof service === 'string' && typeof method === 'string')
    return {
      target: { kind, service, method },
      ...gate,
      ...(isJsonObject(input_schema) && { inputSchema: input_schema }),
    };
  if ((kind === 'a2a' || kind === 'handoff') && typeof agent === 'string') return { target: { kind, agent }, ...gate };
  throw new BelayError('bad_target', 'The call names no tool, service or agent.');
}

export function targetName(target: CallTarget): string {
  switch (target.kind) {
    case 'tool':
      return `${target.server}.${target.tool}`;
    case 'service':
      return `${target.service}.${target.method}`;
    case 'workflow':
      return `the workflow ${target.workflow}`;
    case 'a2a':
    case 'handoff':
      return `the agent ${target.agent}`;
    case 'model':
      return 'the model';
    case 'moderation':
      return 'the moderation service';
    case 'skill':
      return `the skill ${target.skill}`;
    case 'tool_lookup':
      return 'the search for tools';
    case 'search':
      return 'the file search';
  }
}

/** What a work item shows of the call. */
export function describeCall(progress: CallState): JsonObject {
  const { kind: _, ...named } = progress.target;
  return { ...named, arguments: progress.arguments };
}

/**
 * A call's arguments as `args` has them. One that holds an environment variable is left out: the run has only its
 * placeholder, which would be passed on in place of the value.
 */
export function visibleArguments({ arguments: values, envSlots }: CallState): JsonObject {
  const hidden = new Set(envSlots.map(({ path }) => path[0]));
  return Object.fromEntries(Object.entries(values).filter(([name]) => !hidden.has(name)));
}
