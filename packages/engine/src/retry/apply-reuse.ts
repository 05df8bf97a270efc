import { type CallTarget, type JsonObject, schemaProblems, weigh } from '@belay/workflow-model';
import { Map as PersistentMap } from 'immutable';
import type { CallState } from '../calls/call-state.ts';
import type { Interpreter } from '../interpreter.ts';
import type { ItemRequest } from '../records.ts';
import type { Frame } from '../state.ts';
import { callDigest, digestOf, type EarlierEnd, type EarlierStep, keyOf, type Origin } from './earlier-step.ts';
import { CALL_RULES, type CallFacts, decide } from './reuse-rules.ts';

export interface Reused {
  readonly end: EarlierEnd;
  readonly origin: Origin | null;
}

/** Either the end to reuse, or the fields with which the call's state starts. A call with none is an ordinary new call. */
type CallReuse =
  | Reused
  | Partial<
      Pick<
        CallState,
        'doubt' | 'madeBefore' | 'fallback' | 'origin' | 'earlierConnection' | 'differsFromEarlier' | 'undoInDoubt'
      >
    >;

interface Match {
  readonly match: CallFacts['match'];
  readonly earlier?: EarlierStep | undefined;
}

/** The key in `RunState.events` of an event that no step may take any more. */
export const takenKey = (number: number) => `#${number}`;

/** Puts the list that `collectForReuse` made into the state of a retry that is starting. */
export function loadEarlierSteps({ state }: Interpreter, steps: readonly EarlierStep[]): void {
  const effects = Map.groupBy(
    steps.filter(({ effect }) => effect !== 'none'),
    ({ digest }) => digest,
  );
  state.earlier = PersistentMap(steps.map((step) => [keyOf(step), step]));
  state.earlierEffects = PersistentMap([...effects].map(([digest, same]) => [digest, same.map(keyOf)]));
  for (const number of steps.flatMap(({ spentEvents = [] }) => spentEvents))
    state.events = (state.events ?? PersistentMap<string, number>()).set(takenKey(number), number);
}

/** Ends the frame with the result or the failure that it had in an earlier run. */
export function endWithReuse(interpreter: Interpreter, frame: Frame, end: EarlierEnd): void {
  interpreter.update(frame, { reused: true });
  if (!('value' in end)) return interpreter.fail(frame, end.code, end.message, end.outcome);
  const block = interpreter.blockOf(frame);
  if (end.edited !== undefined && block.kind === 'call' && block.editsTo !== undefined)
    interpreter.assign(frame, block.editsTo, end.edited);
  interpreter.state.bytes += weigh(end.value);
  interpreter.succeed(frame, end.value);
}

/** Two waits with the same digest ask the same people the same question. All sleeps share one digest. */
export function waitDigest(request: ItemRequest | undefined): string {
  if (!request) return digestOf(null);
  const { kind, prompt, data, schema, approvers, rules = [] } = request;
  const demands = rules.map((rule) => [rule.approvers ?? null, rule.count ?? 1, rule.excludeRequester ?? false]);
  return digestOf([kind, prompt, data, schema, approvers, ...demands]);
}

/** A wait's end is reused if it has the same path and the same question, and is not marked to be done again. */
export function reusableWaitEnd(
  { state }: Interpreter,
  frame: Frame,
  request: ItemRequest | undefined,
): EarlierEnd | undefined {
  const earlier = state.earlier.get(frame.path);
  if (!earlier?.end || earlier.again || earlier.digest !== waitDigest(request)) return undefined;
  return earlier.end;
}

/** Applies table C to a call that is starting. */
export function decideCallReuse(
  interpreter: Interpreter,
  frame: Frame,
  target: CallTarget,
  values: JsonObject,
  isGated: boolean,
): CallReuse {
  // Each attempt's start is approved anew, since someone else may have asked for it.
  if (frame.role === 'start') return {};
  if (interpreter.state.earlier.size === 0) return {};
  const isChildRun = target.kind === 'workflow';
  const { match, earlier } = claimMatch(interpreter, frame.path, callDigest(target, values), isChildRun);
  const { effect = 'none', origin = null, connection: earlierConnection } = earlier ?? {};
  const again = earlier?.again ?? (earlier?.isStale && 'if_harmless');
  if (earlier?.undoInDoubt && again !== 'confirmed') {
    const doubt =
      'An earlier run made this call, and may or may not have undone it. Make it again only if it was undone.';
    return { doubt, origin: null, undoInDoubt: true };
  }
  const end = match === 'same' && earlier?.end && fitsSchema(interpreter, frame, earlier.end) ? earlier.end : undefined;
  const change = describeChange({ match, earlier }, frame.path);
  // An idempotency key stands for one request, so a call that has changed does not get the old one.
  const repeat = { origin: match === 'changed' ? null : origin, earlierConnection };

  switch (decide(CALL_RULES, { match, effect, again, hasReusableEnd: end !== undefined, isChildRun, isGated })) {
    case 'reuse':
      interpreter.noteCallReused(earlierConnection);
      return end ? { end, origin } : {};
    case 'send_with_new_key':
      return {};
    case 'send_with_old_key':
      return { origin };
    case 'retry_child':
      return { origin: origin && childOrigin(origin, match === 'same' && earlier?.isStale ? 'changed' : match) };
    case 'send_if_repeatable_else_reuse':
      return { fallback: end, ...repeat };
    case 'send_if_repeatable_else_ask_outcome':
      return {
        doubt: `An earlier run sent this call${change}, and its outcome is unknown.`,
        ...repeat,
        ...(earlier?.wasEdited && { differsFromEarlier: true }),
      };
    case 'send_if_repeatable_else_ask_approval':
      return { madeBefore: `An earlier run made this call${change}.`, ...repeat };
  }
}

/** Finds the earlier call to compare with. A `same` match is taken out of the state, so that it serves one call only. */
function claimMatch(interpreter: Interpreter, path: string, digest: string, isChildRun: boolean): Match {
  const { state } = interpreter;
  const atPath = state.earlier.get(path);
  if (atPath?.digest === digest) {
    state.earlier = state.earlier.delete(path);
    return { match: 'same', earlier: atPath };
  }
  const moved = claimMoved(interpreter, digest, isChildRun);
  // The latest child at a path was a retry of the older ones there, and knows all that they did. So it is preferred.
  if (moved && !(isChildRun && moved.path === path)) return { match: 'moved', earlier: moved };
  return atPath ? { match: 'changed', earlier: atPath } : { match: 'none' };
}

/**
 * Finds an earlier call with this digest that had an effect, as when a step was renamed. If there are several, each is
 * used in turn. The record stays in the state, because the retry may still reach its own path, but it loses its
 * idempotency key, which only one call may have.
 */
function claimMoved({ state }: Interpreter, digest: string, isChildRun: boolean): EarlierStep | undefined {
  const keys = state.earlierEffects.get(digest) ?? [];
  const place = keys.findIndex((key) => state.earlier.has(key));
  const key = keys[place];
  const moved = key === undefined ? undefined : state.earlier.get(key);
  if (key === undefined || !moved) return undefined;
  state.earlierEffects = state.earlierEffects.set(digest, [...keys.slice(place + 1), key]);
  if (!isChildRun) state.earlier = state.earlier.set(key, { ...moved, origin: null });
  return moved;
}

/** Says how the new child differs from the one that it retries. A move outweighs a change of input. */
function childOrigin(origin: Origin, match: Match['match']): Origin {
  if (match === 'same') return origin;
  return { ...origin, differs: match === 'moved' || origin.differs === 'place' ? 'place' : 'input' };
}

/** The words that follow "An earlier run made this call". */
function describeChange({ match, earlier }: Match, path: string): string {
  if (match === 'changed') return ' with another target or other arguments';
  return earlier && earlier.path !== path ? ` as ${earlier.path}` : '';
}

function fitsSchema(interpreter: Interpreter, frame: Frame, end: EarlierEnd): boolean {
  const { outputSchema } = interpreter.blockOf(frame);
  if (!outputSchema || !('value' in end)) return true;
  return schemaProblems(outputSchema, end.value, 'result', interpreter.plan).length === 0;
}
