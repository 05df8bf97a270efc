import { policyWith } from '@belay/engine';
import type { PreparedCall, ToolSettings } from '@belay/runtime';

/** Adds the settings of a tool or a method to a call. */
export function withSettings(call: PreparedCall, settings: ToolSettings | undefined): PreparedCall {
  if (settings === undefined) return call;
  const { idempotencyArgument: keyArgument } = settings;
  return {
    ...call,
    ...(call.schemas &&
      keyArgument !== undefined && { schemas: { ...call.schemas, suppliedArguments: [keyArgument] } }),
    policy: policyWith(call.policy, settings),
    send(request) {
      if (keyArgument === undefined) return call.send(request);
      return call.send({ ...request, arguments: { ...request.arguments, [keyArgument]: request.idempotencyKey } });
    },
  };
}
