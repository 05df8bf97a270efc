import { type CallTarget, type JsonObject, schemaProblems, weigh } from '@belay/workflow-model';
import { Map as PersistentMap } from 'immutable';
import { noteInherited } from '../calls/connections.ts';
import type { ItemRequest } from '../records.ts';
import type { Frame } from '../state.ts';
import type { Turn } from '../turn.ts';
import { digestOf, type EarlierEnd, type EarlierStep, keyOf, type Origin } from './earlier-step.ts';

/** What a call that is not simply reused takes over from the run before. */
export interface Legacy {
  readonly doubt?: string;
  /** Why someone must confirm the call, unless it is repeatable. */
  readonly madeBefore?: string;
  /** What it ends with instead, unless it is repeatable. */
  readonly fallback?: EarlierEnd;
  readonly origin?: Origin | null;
  /** The server on whose connection of the earlier run the call was made. */
  readonly earlierConnection?: string | undefined;
}

export function inherit(turn: Turn, steps: readonly EarlierStep[]): void {
  const effects = Map.groupBy(
    steps.filter(({ effect }) => effect !== 'none'),
    ({ digest }) => digest,
  );
  turn.state.earlier = PersistentMap(steps.map((step) => [keyOf(step), step]));
  turn.state.earlierEffects = PersistentMap([...effects].map(([digest, same]) => [digest, same.map(keyOf)]));
}

/** Ends the frame as it ended in the run before. */
export function reuse(turn: Turn, frame: Frame, end: EarlierEnd): void {
  turn.update(frame, { reused: true });
  if (!('value' in end)) return turn.fail(frame, end.code, end.message, end.outcome);
  const block = turn.blockOf(frame);
  if (end.edited !== undefined && block.kind === 'call' && block.editsTo !== undefined)
    turn.assign(frame, block.editsTo, end.edited);
  turn.state.bytes += weigh(end.value);
  turn.succeed(frame, end.value);
}

export const callDigest = (target: CallTarget, values: JsonObject) => digestOf([target, values]);
export const waitDigest = (request: ItemRequest | undefined) =>
  digestOf(request ? [request.kind, request.prompt, request.data, request.schema, request.approvers] : null);

/** An answer is taken over only for the very same question. */
export function recallWait(turn: Turn, frame: Frame, request: ItemRequest | undefined): EarlierEnd | undefined {
  const earlier = turn.state.earlier.get(frame.path);
  if (!earlier?.end || earlier.again || earlier.digest !== waitDigest(request)) return undefined;
  return earlier.end;
}

export function recallCall(
  turn: Turn,
  frame: Frame,
  target: CallTarget,
  values: JsonObject,
  isGated: boolean,
): { end: EarlierEnd } | Legacy {
  const { state } = turn;
  if (state.earlier.size === 0) return {};
  const digest = callDigest(target, values);
  const own = state.earlier.get(frame.path);
  const isChild = target.kind === 'workflow';
  if (own?.digest === digest) {
    state.earlier = state.earlier.delete(frame.path);
    const { end, effect, origin, again, connection: earlierConnection } = own;
    if (again === 'confirmed') return effect === 'made' ? {} : { origin };
    if (!end || !fitsStill(turn, frame, end)) return isChild ? { origin } : warning(own, '', origin);
    if (again === 'if_harmless' && !isGated && !isChild) return { fallback: end, origin, earlierConnection };
    noteInherited(turn, earlierConnection);
    return { end };
  }
  const moved = takeMoved(turn, digest, isChild);
  // A child is itself retried, which decides about each of its calls. It knows all that those it displaced had done.
  if (moved && isChild && moved.path !== frame.path) return childOf(moved, 'place');
  if (moved && !isChild) return warning(moved, moved.path === frame.path ? '' : ` as ${moved.path}`, moved.origin);
  if (!own || (own.again === 'confirmed' && !(isChild && own.effect === 'partial'))) return {};
  return isChild ? childOf(own, 'input') : warning(own, ' with another target or other arguments', null);
}

/**
 * A step that was renamed or moved is still the same effect. The earlier step stays known, since its own path may yet
 * be reached, but its idempotency key goes to one call only.
 */
function takeMoved({ state }: Turn, digest: string, isChild: boolean): EarlierStep | undefined {
  const keys = state.earlierEffects.get(digest) ?? [];
  const place = keys.findIndex((key) => state.earlier.has(key));
  const key = keys[place];
  const moved = key === undefined ? undefined : state.earlier.get(key);
  if (key === undefined || !moved) return undefined;
  state.earlierEffects = state.earlierEffects.set(digest, [...keys.slice(place + 1), key]);
  if (!isChild) state.earlier = state.earlier.set(key, { ...moved, origin: null });
  return moved;
}

function childOf({ origin }: EarlierStep, differs: Origin['differs']): Legacy {
  return { origin: origin && { ...origin, differs: origin.differs === 'place' ? 'place' : differs } };
}

function warning(
  { effect, connection: earlierConnection }: EarlierStep,
  change: string,
  origin: Origin | null,
): Legacy {
  if (effect === 'none') return {};
  return effect === 'unknown'
    ? { doubt: `An earlier run sent this call${change}, and its outcome is unknown.`, origin, earlierConnection }
    : { madeBefore: `An earlier run made this call${change}.`, origin, earlierConnection };
}

function fitsStill(turn: Turn, frame: Frame, end: EarlierEnd): boolean {
  const { outputSchema } = turn.blockOf(frame);
  if (!outputSchema || !('value' in end)) return true;
  return schemaProblems(outputSchema, end.value, 'result', turn.plan).length === 0;
}
