import { hash } from 'node:crypto';
import type { Delivery, WorkflowKey } from '@belay/runtime';
import { checkInput, type Json, type Plan } from '@belay/workflow-model';
import { v5 as nameBasedUuid } from 'uuid';

const DELIVERIES = '6f1d2c0e-8a57-4b39-9c41-5e0b7a3d92f6';

export interface DeliveryKeys {
  /** Follows from what is signed, so copies that race make one run. */
  readonly runId: string;
  /** If any of these is known, the delivery is a repeat. */
  readonly sought: readonly string[];
  /** What a new delivery is known by from now on. */
  readonly recorded: readonly string[];
}

/** An unsigned id can make a delivery a repeat, as when a sender writes its body afresh, but never makes it new. */
export function keysOfDelivery({ namespace, id }: WorkflowKey, delivery: Delivery): DeliveryKeys {
  const keyOf = (...names: string[]) => nameBasedUuid(JSON.stringify([namespace, id, ...names]), DELIVERIES);
  const { unsignedId, otherId } = delivery;
  const runId = keyOf(delivery.id);
  if (!unsignedId) return { runId, sought: [runId], recorded: otherId ? [runId, keyOf(otherId)] : [runId] };
  // Marked, so that a forged id cannot use up the key of a signed one. Version 0.1 stored it unmarked.
  const recorded = [runId, keyOf('unsigned', unsignedId)];
  return { runId, sought: [...recorded, keyOf(unsignedId)], recorded };
}

/**
 * Version 0.1 kept no signed bytes, so a migration recorded its deliveries by their runs' input. That input may have
 * been given defaults and conversions, so the body is tried both with and without them.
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
