import {
  BelayError,
  type CallBlock,
  type CallTarget,
  evaluate,
  isJsonObject,
  type JsonObject,
  type Scope,
} from '@belay/workflow-model';

const NOTHING: JsonObject = {};

/** A choice can add a gate, and cannot lift the block's. */
export function chooseTarget(
  { target, options }: CallBlock,
  scope: Scope,
): { target: CallTarget; isGated: boolean; inputSchema?: JsonObject } {
  if (target.kind !== 'chosen') return { target, isGated: options.requiresApproval === true };
  const choice = evaluate(target.choice, scope);
  const { kind, server, tool, service, method, agent, requires_approval, input_schema } = isJsonObject(choice)
    ? choice
    : NOTHING;
  const isGated = options.requiresApproval === true || requires_approval !== false;
  if (kind === 'tool' && typeof server === 'string' && typeof tool === 'string')
    return { target: { kind, server, tool, ...(options.dangerous && { dangerous: true }) }, isGated };
  if (kind === 'service' && typeof service === 'string' && typeof method === 'string')
    return {
      target: { kind, service, method },
      isGated,
      ...(isJsonObject(input_schema) && { inputSchema: input_schema }),
    };
  if ((kind === 'a2a' || kind === 'handoff') && typeof agent === 'string') return { target: { kind, agent }, isGated };
  throw new BelayError('bad_target', 'The call names no tool, service or agent.');
}
