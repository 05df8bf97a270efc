import { hash } from 'node:crypto';
import type { WorkflowKey } from '@belay/runtime';
import { type WorkflowStore } from '@belay/runtime';
import { checkInput, isJsonObject, type Json, type Plan } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';
import { headerOf, type Signature, type SignedRequest, type Verified } from './signatures.ts';

const DELIVERIES = '6f1d2c0e-8a57-4b39-9c41-5e0b7a3d92f6';

export interface DeliveryKeys {
  /** Derived from the signed content, so concurrent copies of a delivery create the same run. */
  readonly runId: string;
  /** The runs that a copy with only one of the request's other signatures would have started. */
  readonly otherRunIds: readonly string[];
  /** The keys to look up. If any is already stored, the delivery is a repeat. */
  readonly sought: readonly string[];
  /** The keys to store for a new delivery. */
  readonly recorded: readonly string[];
  /** The keys of the id that its sender gave it, if it has one. The first is the one that is stored. */
  readonly idKeys: readonly string[];
  readonly bodyKey: string;
}

/**
 * The keys by which repeats of a delivery are recognised. The key of a body is the same in every scheme, and so is that
 * of a signed id. Moving a signature to another scheme's header therefore never makes a known delivery count as new.
 */
export function keysOfDelivery(
  { namespace, id }: WorkflowKey,
  request: SignedRequest,
  { signature, others }: Verified,
  readBody: () => Json,
  sender?: string,
): DeliveryKeys {
  const keyOf = (...names: string[]) => nameBasedUuid(JSON.stringify([namespace, id, ...names]), DELIVERIES);
  const bodyKey = keyOf(hash('sha256', request.body));
  const idKey = (...names: string[]) => (sender === undefined ? keyOf(...names) : keyOf('sender', sender, ...names));
  const keysUnder = ({ id: signedId, scheme: { name, idField } }: Signature): [runId: string, ...more: string[]] => {
    if (signedId !== undefined) return [idKey(signedId)];
    const eventId = idField && textField(readBody(), idField);
    return eventId ? [idKey(name, eventId), bodyKey] : [bodyKey];
  };
  const own = keysUnder(signature);
  // A replay may keep only one of a request's signatures, so the delivery is recorded under each.
  const aliases = others.map(keysUnder);
  // GitHub's unsigned id can mark a request as a repeat, as when a sender serialises the body again. It gets a prefix,
  // so that a forged one cannot collide with a signed id. Version 0.1 stored it without, so that is looked up too.
  const unsignedId = signature.scheme.name === 'github' && headerOf(request, 'x-github-delivery');
  const unsigned = unsignedId ? [idKey('unsigned', unsignedId)] : [];
  const sought = [...own, ...unsigned, ...(unsignedId ? [idKey(unsignedId)] : [])];
  return {
    runId: own[0],
    otherRunIds: aliases.map(([runId]) => runId).filter((runId) => runId !== own[0]),
    sought,
    idKeys: sought.filter((key) => key !== bodyKey),
    bodyKey,
    recorded: [...new Set([...own, ...unsigned, ...aliases.flat()])],
  };
}

/**
 * For a workflow with several secrets, which may be those of several senders, or of one that is changing its secret. An
 * id belongs to the first delivery that has it, and to any later one with the same body or the same secret. Any other
 * delivery is another sender's: this then gives its secret's variable, under which its ids are kept apart.
 */
export async function senderOfId(
  store: WorkflowStore,
  namespace: string,
  { idKeys, bodyKey }: DeliveryKeys,
  variables: readonly string[],
): Promise<string | undefined> {
  const [id] = idKeys;
  if (id === undefined) return undefined;
  const find = (key: string) => store.findDelivery(namespace, [key]);
  const first = nameBasedUuid('first', id);
  // A delivery from before the workflow had several secrets, or from version 0.1, does not say whose it was.
  if ((await store.findDelivery(namespace, idKeys)) && !(await find(first))) return undefined;
  // One statement notes the first body under the id, and the first under each secret. A later one changes neither.
  const firstOfSecrets = [...new Set(variables)].map((variable) => nameBasedUuid(`first of ${variable}`, id));
  await store.recordDelivery({ namespace, runId: bodyKey }, [first, ...firstOfSecrets]);
  const [firstBody, ...ownBodies] = await Promise.all([first, ...firstOfSecrets].map(find));
  return [bodyKey, ...ownBodies].includes(firstBody ?? null) ? undefined : variables[0];
}

function textField(body: Json, name: string): string {
  const value = isJsonObject(body) ? body[name] : null;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/**
 * The keys of deliveries that version 0.1 received. It did not keep the signed bytes, so a migration keyed them by
 * their runs' input. That input may include defaults and conversions, so the body is tried both with and without them.
 */
export function keysOfInput({ namespace, id }: WorkflowKey, plan: Plan, input: Json): string[] {
  const checked = checkInput(plan, input);
  return (checked.ok ? [checked.input, input] : [input]).map((value) =>
    hash('sha256', `${namespace}/${id}/${JSON.stringify(value)}`).replace(
      /^(.{8})(.{4})(.{4})(.{4})(.{12}).*/,
      '$1-$2-$3-$4-$5',
    ),
  );
}
