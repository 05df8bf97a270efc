import type { CallRequest, ServerSettings, ServiceSettings } from '@belay/runtime';
import type { CallTarget } from '@belay/workflow-model';
import { messageIdOf } from './a2a/task-conversation.ts';
import { escapesKeyArgument, keyForHeader } from './rest/build-request.ts';

interface Settings {
  readonly servers: ReadonlyMap<string, ServerSettings>;
  readonly services: ReadonlyMap<string, ServiceSettings>;
}

/** A call's idempotency key as the other side got it, which is what a probe must look for. */
export function receivedKey(
  { servers, services }: Settings,
  target: CallTarget,
  request: Pick<CallRequest, 'idempotencyKey' | 'round' | 'origin'>,
): string {
  const { idempotencyKey: key } = request;
  if (target.kind === 'a2a' || target.kind === 'handoff') return messageIdOf(request);
  if (target.kind !== 'tool' && target.kind !== 'service') return key;
  const [name, tool] = target.kind === 'tool' ? [target.server, target.tool] : [target.service, target.method];
  const service = target.kind === 'service' ? services.get(name) : undefined;
  const server = service?.kind === 'module' ? undefined : servers.get(service?.server ?? name);
  const asArgument = service?.methods.get(tool)?.idempotencyArgument ?? server?.tools.get(tool)?.idempotencyArgument;
  if (server?.transport.kind !== 'rest') return key;
  return asArgument === undefined || escapesKeyArgument(server, tool) ? keyForHeader(key) : key;
}
