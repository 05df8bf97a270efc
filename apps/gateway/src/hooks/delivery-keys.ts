import { hash } from 'node:crypto';
import type { WorkflowKey } from '@belay/runtime';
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
): DeliveryKeys {
  const keyOf = (...names: string[]) => nameBasedUuid(JSON.stringify([namespace, id, ...names]), DELIVERIES);
  const bodyKey = keyOf(hash('sha256', request.body));
  const keysUnder = ({ id: signedId, scheme: { name, idField } }: Signature): [runId: string, ...more: string[]] => {
    if (signedId !== undefined) return [keyOf(signedId)];
    const eventId = idField && textField(readBody(), idField);
    return eventId ? [keyOf(name, eventId), bodyKey] : [bodyKey];
  };
  const own = keysUnder(signature);
  // A replay may keep only one of a request's signatures, so the delivery is recorded under each.
  const aliases = others.map(keysUnder);
  // GitHub's unsigned id can mark a request as a repeat, as when a sender serialises the body again. It gets a prefix,
  // so that a forged one cannot collide with a signed id. Version 0.1 stored it without, so that is looked up too.
  const unsignedId = signature.scheme.name === 'github' && headerOf(request, 'x-github-delivery');
  const unsigned = unsignedId ? [keyOf('unsigned', unsignedId)] : [];
  return {
    runId: own[0],
    otherRunIds: aliases.map(([runId]) => runId).filter((runId) => runId !== own[0]),
    sought: [...own, ...unsigned, ...(unsignedId ? [keyOf(unsignedId)] : [])],
    recorded: [...new Set([...own, ...unsigned, ...aliases.flat()])],
  };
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
