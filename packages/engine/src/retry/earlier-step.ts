import { type CallTarget, canonicalJson, type Json, type JsonObject } from '@belay/workflow-model';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** The activation that first made a call. Its idempotency key, or its child run's id, follows from this. */
export interface Origin {
  /** Absent for an activation of the same run. */
  readonly run?: string;
  readonly path: string;
  readonly round: number;
  /**
   * For a child run: the child that it was itself to retry. That one is retried instead if this child was never
   * created.
   */
  readonly before?: Origin | undefined;
  /** How the new child differs from the one that it retries: it has other input, or its step has moved. */
  readonly differs?: 'input' | 'place' | undefined;
}

/** What the end of a child run says beside its result. */
export interface ChildFacts {
  /** `possible`: it has completed, and has something to undo. The others say how it undid itself. */
  readonly compensation?: 'possible' | 'completed' | 'failed' | undefined;
  /** It has completed, and has an idempotency key. */
  readonly isKeyed?: true | undefined;
  /**
   * On the `remote_ended` of a call that started no child, since another run had the child's idempotency key: that
   * run's id. Its work is not this run's to cancel or undo.
   */
  readonly joined?: string | undefined;
}

export type EarlierEnd =
  /** `edited` is the arguments that an approver gave it. */
  | {
      readonly value: Json;
      readonly edited?: Json | undefined;
      readonly eventNumber?: number | undefined;
      readonly child?: ChildFacts | undefined;
    }
  | { readonly code: string; readonly message: string; readonly outcome?: 'unknown' | undefined };

/** A call or a wait of the run that is being retried. The `started` event stores these. */
export interface EarlierStep {
  readonly path: string;
  /** A hash of what it asked for: a call's target and arguments, or a wait's question. */
  readonly digest: string;
  /** Its result or failure, if the retry may reuse that. */
  readonly end: EarlierEnd | null;
  /**
   * What it is known to have done outside Belay, by table E in reuse-rules.ts. A child run that did not complete is
   * `partial`.
   */
  readonly effect: 'none' | 'made' | 'unknown' | 'partial';
  /** A later run made a different call at the same path, so this record can be found only by its digest. */
  readonly displaced?: true | undefined;
  readonly origin: Origin | null;
  /** An approver changed its arguments, so it was not sent with those that `digest` stands for. */
  readonly wasEdited?: true | undefined;
  /** The server, if the call went over its run's own connection. */
  readonly connection?: string | undefined;
  /**
   * By table A in reuse-rules.ts. With `if_harmless`, it is done again if it is a wait or a repeatable call. With
   * `confirmed`, someone who may approve has named it, so it is done again even if it is not repeatable.
   */
  readonly again?: 'if_harmless' | 'confirmed' | undefined;
  /** Its undo has an unknown outcome. */
  readonly undoInDoubt?: true;
  /** It has a `compensate`. */
  readonly isUndoable?: true;
  /** It came after a call that was undone, so it is done again if that is harmless. */
  readonly isStale?: true;
  /** For an event step: the key that it waited for, if that was not part of the run's input. */
  readonly eventKey?: string;
  /** The events that it took which were about a call that was undone. No later attempt takes them. */
  readonly spentEvents?: readonly number[];
}

/**
 * A record's key in `RunState.earlier`: its path, unless it is displaced. No path starts with `#`, so the two kinds of
 * key cannot collide.
 */
export function keyOf({ path, digest, displaced }: EarlierStep): string {
  return displaced ? `#${digest}/${path}` : path;
}

/** A hash of a JSON value, which does not depend on the order of its keys. */
export function digestOf(request: unknown): string {
  return bytesToHex(sha256(utf8ToBytes(canonicalJson(request))));
}

/** Two calls with the same digest have the same target and arguments. */
export function callDigest(target: CallTarget, values: JsonObject): string {
  return digestOf([target, values]);
}

/** The text that is stored in the `inheritance` column of a retry's row. `undo` is a `Handover`. */
export function writeEarlierSteps(steps: readonly EarlierStep[], undo?: object): string {
  return JSON.stringify({ undo, steps });
}

/** Reads that text. Version 1 stored the list alone, with no object around it. */
export function readEarlierSteps(text: string): readonly EarlierStep[] {
  const stored: EarlierStep[] | { steps: EarlierStep[] } = JSON.parse(text);
  return Array.isArray(stored) ? stored.map(upgradeVersion1Step) : stored.steps;
}

/**
 * Version 1 recorded `none` after some errors that do not prove it. So any call that it sent, which is one with an
 * origin, is read as `unknown` instead.
 */
function upgradeVersion1Step(step: EarlierStep): EarlierStep {
  return step.effect === 'none' && step.origin !== null ? { ...step, effect: 'unknown' } : step;
}
