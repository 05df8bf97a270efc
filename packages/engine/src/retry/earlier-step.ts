import { type CallTarget, canonicalJson, type Json, type JsonObject } from '@belay/workflow-model';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { ItemRequest } from '../records.ts';

/** The activation that first made a call. Its idempotency key, or its child run's id, follows from this. */
export interface Origin {
  /** Absent for an activation of the same run. */
  readonly run?: string;
  readonly path: string;
  readonly round: number;
  /** For a child that may never have come to exist: the one that it was to retry. */
  readonly before?: Origin | undefined;
  /** How the child that goes on from this one differs from it. */
  readonly differs?: 'input' | 'place' | undefined;
}

export type EarlierEnd =
  /** `edited` is the arguments that an approver gave it. */
  | { readonly value: Json; readonly edited?: Json | undefined }
  | { readonly code: string; readonly message: string; readonly outcome?: 'unknown' | undefined };

/** A call or a wait of the run that is being retried. The `started` event stores these. */
export interface EarlierStep {
  readonly path: string;
  /** Of what it asked for: a call's target and arguments, or a wait's question. */
  readonly digest: string;
  /** How it ended, if the retry may take that over. */
  readonly end: EarlierEnd | null;
  /**
   * What a call is known to have done outside. One that was never sent, or answered with an error, did `none`.
   * A child that did not complete is `partial`.
   */
  readonly effect: 'none' | 'made' | 'unknown' | 'partial';
  /** A later attempt did something else at its path, so only its digest finds it. */
  readonly displaced?: true | undefined;
  readonly origin: Origin | null;
  /** The server, if the call went over its run's own connection. */
  readonly connection?: string | undefined;
  /** `if_harmless`: a wait or a repeatable call is done again. `confirmed`: someone named it, so any call is. */
  readonly again?: 'if_harmless' | 'confirmed' | undefined;
}

/** No path starts with `#`. */
export function keyOf({ path, digest, displaced }: EarlierStep): string {
  return displaced ? `#${digest}/${path}` : path;
}

/** The order of keys does not count. */
export function digestOf(request: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(canonicalJson(request))));
}

/** Two calls with the same digest have the same target and arguments. */
export function callDigest(target: CallTarget, values: JsonObject): string {
  return digestOf([target, values]);
}

/** Two waits with the same digest ask the same people the same question. All sleeps share one digest. */
export function waitDigest(request: ItemRequest | undefined): string {
  return digestOf(request ? [request.kind, request.prompt, request.data, request.schema, request.approvers] : null);
}

/** What a retry takes over, as its run's row holds it. */
export function writeEarlierSteps(steps: readonly EarlierStep[]): string {
  return JSON.stringify({ steps });
}

/** Version 1 stored the bare list. */
export function readEarlierSteps(text: string): readonly EarlierStep[] {
  const stored: EarlierStep[] | { steps: EarlierStep[] } = JSON.parse(text);
  return Array.isArray(stored) ? stored.map(upgradeVersion1Step) : stored.steps;
}

/** A step with an origin was sent, and version 1 may have taken an error for proof that it had no effect. */
function upgradeVersion1Step(step: EarlierStep): EarlierStep {
  return step.effect === 'none' && step.origin !== null ? { ...step, effect: 'unknown' } : step;
}
