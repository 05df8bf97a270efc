import { type CallTarget, type JsonObject, schemaProblems, weigh } from '@belay/workflow-model';
import { Map as PersistentMap } from 'immutable';
import { noteInherited } from '../calls/connections.ts';
import type { ItemRequest } from '../records.ts';
import type { Frame } from '../state.ts';
import type { Turn } from '../turn.ts';
import { digestOf, type EarlierEnd, type EarlierStep, type Origin } from './earlier-step.ts';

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
  turn.state.earlier = PersistentMap(steps.map((step) => [step.path, step]));
  turn.state.earlierEffects = PersistentMap(
    [...effects].map(([digest, same]) => [digest, same.map(({ path }) => path)]),
  );
}

/** Ends the frame as it ended in the run before. */
export function reuse(turn: Turn, frame: Frame, end: EarlierEnd): void {
  turn.update(frame, { reused: true });
  if (!('value' in end)) return turn.fail(frame, end.code, end.message, end.outcome);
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
  // A step that was renamed or moved is still the same effect.
  const moved = () =>
    state.earlier.get(state.earlierEffects.get(digest)?.find((path) => state.earlier.has(path)) ?? '');
  const same = own?.digest === digest ? own : moved();
  if (same) state.earlier = state.earlier.delete(same.path);
  const earlier = same ?? own;
  if (!earlier) return {};
  const { end, effect, origin, again, connection: earlierConnection } = earlier;
  const isChild = target.kind === 'workflow';
  if (again === 'confirmed') return effect !== 'made' && (same || isChild) ? { origin } : {};
  if (end && earlier === own && same && fitsStill(turn, frame, end)) {
    if (again === 'if_harmless' && !isGated && !isChild) return { fallback: end, origin, earlierConnection };
    noteInherited(turn, earlierConnection);
    return { end };
  }
  // A child is itself retried, which decides about each of its calls.
  if (isChild) return { origin };
  if (effect === 'none') return {};
  const change = same ? (same === own ? '' : ` as ${same.path}`) : ' with another target or other arguments';
  const legacy =
    effect === 'made'
      ? { madeBefore: `An earlier run made this call${change}.` }
      : { doubt: `An earlier run sent this call${change}, and its outcome is unknown.` };
  return { ...legacy, origin: same ? origin : null, earlierConnection };
}

function fitsStill(turn: Turn, frame: Frame, end: EarlierEnd): boolean {
  const { outputSchema } = turn.blockOf(frame);
  return !outputSchema || !('value' in end) || schemaProblems(outputSchema, end.value, 'result').length === 0;
}
