import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import { signingKeyOf, standardSignature, type WorkflowKey } from '@belay/runtime';
import { BelayError, checkInput, type Json, type Plan } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';

const TOLERANCE_SECONDS = 300;

export interface SignedRequest {
  /** With names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Uint8Array;
}

export interface Delivery {
  /** Derived from signed bytes only, so replaying a request with other headers cannot make it a new delivery. */
  readonly id: string;
  /** For a scheme that signs only the body: the id that the sender gave, or empty text. */
  readonly unsignedId?: string;
  /**
   * If a Standard Webhooks request also has a valid GitHub signature: its id under that scheme, so that a replay with
   * only that signature is still a repeat.
   */
  readonly otherId?: string;
}

/**
 * Gives the delivery if this secret signed the request, and otherwise null. Throws if the signature's headers are
 * missing, malformed or too old.
 */
export function verifyDelivery(request: SignedRequest, secret: string, nowMs: number): Delivery | null {
  const [standard, github] = [headerOf(request, 'webhook-signature'), headerOf(request, 'x-hub-signature-256')];
  if (!standard && !github)
    throw refusal('The request has neither a webhook-signature nor an X-Hub-Signature-256 header.');
  const bodyId = github ? verifyGitHub(request, github, secret) : undefined;
  if (!standard) return bodyId ? { id: bodyId, unsignedId: headerOf(request, 'x-github-delivery') } : null;
  const id = verifyStandard(request, standard, secret, nowMs);
  return id === null ? null : { id, otherId: bodyId };
}

function verifyGitHub({ body }: SignedRequest, signature: string, secret: string): string | undefined {
  const expected = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  return isSame(signature, expected) ? hash('sha256', body) : undefined;
}

function verifyStandard(request: SignedRequest, signatures: string, secret: string, nowMs: number): string | null {
  const [id, timestamp] = [headerOf(request, 'webhook-id'), headerOf(request, 'webhook-timestamp')];
  if (id === '' || !/^\d{1,15}$/.test(timestamp))
    throw refusal('A webhook-signature needs a webhook-id, and a webhook-timestamp in seconds since 1970.');
  if (Math.abs(Number(timestamp) - nowMs / 1000) > TOLERANCE_SECONDS)
    throw refusal("The webhook-timestamp, in seconds since 1970, is more than 5 minutes from this server's time.");
  const key = signingKeyOf(secret);
  const expected = key && standardSignature(key, id, timestamp, request.body);
  return expected && signatures.split(' ').some((given) => isSame(given, expected)) ? id : null;
}

export function headerOf({ headers }: SignedRequest, name: string): string {
  return String(headers[name] ?? '');
}

/** Compares in constant time. Returning early on the length is safe, since a signature's length is public. */
function isSame(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function refusal(message: string): BelayError {
  return new BelayError('bad_signature', message);
}

const DELIVERIES = '6f1d2c0e-8a57-4b39-9c41-5e0b7a3d92f6';

export interface DeliveryKeys {
  /** Derived from the signed content, so concurrent copies of a delivery create the same run. */
  readonly runId: string;
  /** The keys to look up. If any is already stored, the delivery is a repeat. */
  readonly sought: readonly string[];
  /** The keys to store for a new delivery. */
  readonly recorded: readonly string[];
}

/**
 * The keys by which repeats of a delivery are recognised. An unsigned delivery id can mark a request as a repeat, as
 * when a sender serialises the body again. Changing that id never makes a known body count as new.
 */
export function keysOfDelivery({ namespace, id }: WorkflowKey, delivery: Delivery): DeliveryKeys {
  const keyOf = (...names: string[]) => nameBasedUuid(JSON.stringify([namespace, id, ...names]), DELIVERIES);
  const { unsignedId, otherId } = delivery;
  const runId = keyOf(delivery.id);
  if (!unsignedId) return { runId, sought: [runId], recorded: otherId ? [runId, keyOf(otherId)] : [runId] };
  // The unsigned id gets a prefix, so that a forged one cannot collide with a signed id. Version 0.1 stored it without
  // the prefix, so that form is looked up too.
  const recorded = [runId, keyOf('unsigned', unsignedId)];
  return { runId, sought: [...recorded, keyOf(unsignedId)], recorded };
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
