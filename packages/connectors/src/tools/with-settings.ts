import type { PreparedCall, ToolSettings } from '@belay/runtime';

/** Adds the settings of a tool or a method to a call. Where two layers disagree, the more careful one wins. */
export function withSettings(call: PreparedCall, settings: ToolSettings | undefined): PreparedCall {
  if (settings === undefined) return call;
  const { idempotencyArgument: keyArgument, requiresApproval } = settings;
  const stated = settings.repeatable ?? (keyArgument === undefined ? undefined : true);
  return {
    kind: 'prepared',
    policy: {
      ...call.policy,
      ...(stated !== undefined && { repeatable: stated && call.policy.repeatable !== false }),
      ...(requiresApproval && { requiresApproval }),
    },
    send(request) {
      if (keyArgument === undefined) return call.send(request);
      return call.send({ ...request, arguments: { ...request.arguments, [keyArgument]: request.idempotencyKey } });
    },
  };
}
