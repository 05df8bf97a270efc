/** Callers choose their own context ids, and may choose the same one. Their conversations must still stay apart. */
import { hash } from 'node:crypto';
import type { Principal } from '@belay/runtime';
import { v5 as uuidOfName } from 'uuid';

/** The last group of a UUID. */
const TAG_LENGTH = 12;

/** A random UUID that ends in a hash of its start and the caller, by which it is known to have been made for them. */
export function newContextId(principal: Principal): string {
  return tagged(principal, crypto.randomUUID());
}

/** `run.context_id`: the context's id if it was made for this caller, and else an id that follows from both. */
export function conversationOf(principal: Principal, contextId: string): string {
  if (tagged(principal, contextId) === contextId) return contextId;
  return uuidOfName(JSON.stringify([principal.namespace, principal.id, contextId]), uuidOfName.URL);
}

function tagged({ namespace, id }: Principal, uuid: string): string {
  const start = uuid.slice(0, -TAG_LENGTH);
  return start + hash('sha256', JSON.stringify([namespace, id, start])).slice(0, TAG_LENGTH);
}
